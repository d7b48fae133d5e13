"""From words in context to the hidden states of their subwords."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch

from ...arrays import Arrays, Floats, Integers
from ...inputs.items.item_set import Item
from ..plan import Plan
from ..running.model import Inputs, Model
from ..tokenising.alignment import Alignment, Sentence, UnalignedError, neutral_prefix
from .encoder import Encoder


@dataclass(frozen=True)
class Selection:
    """A sentence as the model takes it, and the positions whose hidden states are wanted."""

    inputs: Inputs
    positions: list[int]

    def __len__(self) -> int:
        return len(self.inputs["input_ids"])

    def without_later_tokens(self) -> "Selection":
        end = max(self.positions) + 1
        return Selection({name: row[:end] for name, row in self.inputs.items()}, self.positions)


class WordEncoder(Encoder):
    """A word has a vector for each of its subwords."""

    def __init__(self, model: Model, as_if_cut: bool = False, plan: Plan | None = None) -> None:
        super().__init__(model, as_if_cut, plan)
        self.prefix = neutral_prefix(model.tokenizer) if model.is_causal else []
        self.facts["prefix"] = model.tokenizer.decode(self.prefix)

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
            self._of_words(list(aligned.values())),
            counts=[len(row.positions) if row else 0 for row in rows],
            split=[bool(row and row.is_split) for row in rows],
            cropped=[bool(row and row.is_cropped) for row in rows],
            problems=problems,
        )

    def _of_words(self, words: list[Alignment]) -> list[Floats]:
        """Run each distinct sentence once, however many of its words are asked for."""
        sentences: dict[tuple[int, ...], Selection] = {}
        rows = []  # Each word's sentence, and where its subwords are among that one's positions.
        for word in words:
            key = tuple(word.inputs["input_ids"])
            positions = sentences.setdefault(key, Selection(word.inputs, [])).positions
            rows.append((key, slice(len(positions), len(positions) + len(word.positions))))
            positions.extend(word.positions)
        states = dict(zip(sentences, self.hidden_states(list(sentences.values())), strict=True))
        return [states[key][subwords] for key, subwords in rows]

    def hidden_states(self, sentences: Sequence[Selection]) -> list[Floats]:
        """Each sentence's states, as (its positions, layers from 0, width)."""
        if self.model.is_causal:
            sentences = [sentence.without_later_tokens() for sentence in sentences]
        skip = self.model.has_workers and self._can_skip_tokens

        def run(model: Model, chosen: Integers) -> list[Floats]:
            return self._run_batch(model, [sentences[at] for at in chosen], skip)

        return self._in_batches(list(map(len, sentences)), run)

    def _run_batch(self, model: Model, batch: Sequence[Selection], skip: bool) -> list[Floats]:
        places = [(row, at) for row, sentence in enumerate(batch) for at in sentence.positions]
        wanted = tuple(torch.tensor(places, device=model.device).T)
        features = model.padded([sentence.inputs for sentence in batch])
        only = wanted if skip else None
        states, _ = self._read_layers(model, features, lambda layer: layer[wanted], only=only)
        return np.split(states, np.cumsum([len(one.positions) for one in batch])[:-1])

    @cached_property
    def _can_skip_tokens(self) -> bool:
        """Whether skipping changes nothing: it would if tokens mixed after the last attention."""
        trial = [Selection(inputs, [2]) for inputs in self.model.trial_texts()]
        skipped, whole = (self._run_batch(self.model, trial, skip) for skip in (True, False))
        return np.allclose(skipped, whole, rtol=1e-4, atol=1e-4)
