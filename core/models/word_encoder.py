"""From words in context to the hidden states of their subwords."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Arrays, Floats
from ..errors import LayerscopeError
from ..inputs.words import Word
from . import loading
from .alignment import Alignment, Sentence, UnalignedError, neutral_prefix
from .checkpoints import Checkpoint
from .runner import Runner, Selection


class WordEncoder:
    """Loads a model, and gives what the hidden-state cache keeps for a chunk of words."""

    def __init__(self, checkpoint: Checkpoint, device: str) -> None:
        self._model = loading.load(checkpoint, device)
        self._runner = Runner(self._model)
        is_decoder = self._runner.architecture.is_causal
        self._prefix = neutral_prefix(self._model.tokenizer) if is_decoder else []
        self._facts = self._describe_model()

    def encode(self, words: Sequence[Word]) -> Arrays:
        """Give the words' `states`, as (subwords, layers from 0, width), one word after another.

        `pieces` is each word's number of subwords. A word with none has its reason in `problems`.
        """
        texts = {word.context for word in words}
        sentences = {text: Sentence(self._model.tokenizer, text) for text in texts}
        aligned, problems = {}, [""] * len(words)
        room = self._model.max_length - len(self._prefix)
        for at, word in enumerate(words):
            try:
                span = (word.start, word.end)
                aligned[at] = sentences[word.context].align(span, room).after(self._prefix)
            except UnalignedError as error:
                problems[at] = str(error)
        rows = [aligned.get(at) for at in range(len(words))]
        return {
            "states": self._states(list(aligned.values())) if aligned else np.empty(0),
            "pieces": np.array([len(row.positions) if row else 0 for row in rows]),
            "split": np.array([bool(row and row.is_split) for row in rows]),
            "cropped": np.array([bool(row and row.is_cropped) for row in rows]),
            "problems": np.array(problems),
            "facts": np.array(json.dumps(self._facts)),
        }

    def _describe_model(self) -> dict[str, Any]:
        architecture = self._runner.architecture
        kind = "decoder" if architecture.is_causal else "encoder"
        return {
            "kind": "encoder-decoder" if self._model.is_encoder_decoder else kind,
            "max_length": self._model.max_length,
            "final_norm": architecture.final_norm,
            "prefix": self._model.tokenizer.decode(self._prefix),
            "device": self._model.device,
        }

    def _states(self, words: list[Alignment]) -> Floats:
        """Run each distinct sentence once, however many of its words are asked for."""
        sentences: dict[tuple[int, ...], Selection] = {}
        rows = []  # Each word's sentence, and where its subwords are among that one's positions.
        for word in words:
            key = tuple(word.inputs["input_ids"])
            positions = sentences.setdefault(key, Selection(word.inputs, [])).positions
            rows.append((key, slice(len(positions), len(positions) + len(word.positions))))
            positions.extend(word.positions)
        try:
            found = self._runner.hidden_states(list(sentences.values()))
        except IndexError:
            raise LayerscopeError(
                f'The tokenizer of "{self._model.name}" gives tokens that the model does not '
                "have. Save the model with the tokenizer that it was trained with."
            ) from None
        by_sentence = dict(zip(sentences, found, strict=True))
        states = np.concatenate([by_sentence[key][subwords] for key, subwords in rows])
        if not np.isfinite(states).all():
            raise LayerscopeError(
                f'The model "{self._model.name}" gives values that are not finite. Its weights '
                "may be damaged, or its training may have diverged."
            )
        return states
