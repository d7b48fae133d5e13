"""From words in context to the hidden states of their subwords."""

from collections.abc import Sequence

from ...arrays import Arrays, Floats
from ...inputs.items.item_set import Item
from ..loading.checkpoints import Checkpoint
from ..options import Reading
from ..running.runner import Selection
from ..tokenising.alignment import Alignment, Sentence, UnalignedError, neutral_prefix
from .encoder import Encoder


class WordEncoder(Encoder):
    """A word has a vector for each of its subwords."""

    def __init__(self, checkpoint: Checkpoint, device: str, reading: Reading) -> None:
        super().__init__(checkpoint, device, reading)
        is_decoder = self._runner.architecture.is_causal
        self.prefix = neutral_prefix(self.model.tokenizer) if is_decoder else []
        self.facts["prefix"] = self.model.tokenizer.decode(self.prefix)

    def encode(self, items: Sequence[Item]) -> Arrays:
        texts = {word.context for word in items}
        sentences = {text: Sentence(self.model.tokenizer, text) for text in texts}
        aligned, problems = {}, [""] * len(items)
        room = self.model.max_length - len(self.prefix)
        for at, word in enumerate(items):
            try:
                span = (word.start, word.end)
                aligned[at] = sentences[word.context].align(span, room).after(self.prefix)
            except UnalignedError as error:
                problems[at] = str(error)
        rows = [aligned.get(at) for at in range(len(items))]
        return self._entry(
            self._states(list(aligned.values())),
            counts=[len(row.positions) if row else 0 for row in rows],
            split=[bool(row and row.is_split) for row in rows],
            cropped=[bool(row and row.is_cropped) for row in rows],
            problems=problems,
        )

    def _states(self, words: list[Alignment]) -> list[Floats]:
        """Run each distinct sentence once, however many of its words are asked for."""
        sentences: dict[tuple[int, ...], Selection] = {}
        rows = []  # Each word's sentence, and where its subwords are among that one's positions.
        for word in words:
            key = tuple(word.inputs["input_ids"])
            positions = sentences.setdefault(key, Selection(word.inputs, [])).positions
            rows.append((key, slice(len(positions), len(positions) + len(word.positions))))
            positions.extend(word.positions)
        by_sentence = dict(zip(sentences, self._run(list(sentences.values())), strict=True))
        return [by_sentence[key][subwords] for key, subwords in rows]
