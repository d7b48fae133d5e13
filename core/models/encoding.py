"""Running the model: words in context to the hidden states of their subwords."""

import json
from collections.abc import Sequence
from functools import partial

import numpy as np
import torch

from ..arrays import Arrays, Floats
from ..errors import LayerscopeError
from ..inputs.words import Word
from . import loading, probing, unpadded
from .alignment import Alignment, Sentence, UnalignedError
from .batching import by_tokens
from .checkpoints import Checkpoint
from .out_of_memory import OutOfMemoryRetry
from .stacks import read_stack
from .unpadded import Wanted

_BATCH_TOKENS = 1024
_GPU_BATCH_TOKENS = 8192


class Encoder:
    def __init__(self, checkpoint: Checkpoint, device: str) -> None:
        self._model = loading.load(checkpoint, device)
        self._facts = probing.describe(self._model) | {"device": self._model.device}
        self._stack = read_stack(self._model.network) if self._model.device == "cpu" else None
        self._retry = OutOfMemoryRetry()

    def encode(self, words: Sequence[Word]) -> Arrays:
        """`states` is (subwords, layers from 0, width); `pieces` says how many each word has."""
        texts = {word.context for word in words}
        sentences = {text: Sentence(self._model.tokenizer, text) for text in texts}
        aligned, problems = {}, [""] * len(words)
        for at, word in enumerate(words):
            try:
                span = (word.start, word.end)
                aligned[at] = sentences[word.context].align(span, self._model.max_length)
            except UnalignedError as error:
                problems[at] = str(error)
        rows = [aligned.get(at) for at in range(len(words))]
        return {
            "states": self._states(aligned) if aligned else np.empty(0),
            "pieces": np.array([len(row.pieces) if row else 0 for row in rows]),
            "split": np.array([bool(row and row.is_split) for row in rows]),
            "cropped": np.array([bool(row and row.is_cropped) for row in rows]),
            "problems": np.array(problems),
            "facts": np.array(json.dumps(self._facts)),
        }

    def _states(self, aligned: dict[int, Alignment]) -> Floats:
        """Each distinct sentence is run once, however many of its words are asked for."""
        ids = {at: tuple(one.inputs["input_ids"]) for at, one in aligned.items()}
        sentences: dict[tuple[int, ...], Wanted] = {}
        for at in sorted(aligned, key=lambda at: len(ids[at])):
            positions = sentences.setdefault(ids[at], Wanted(aligned[at].inputs, [])).positions
            positions.extend(set(aligned[at].pieces) - set(positions))
        try:
            states = self._retry(partial(self._run, list(sentences.values())))
        except IndexError:
            raise LayerscopeError(
                f'The tokenizer of "{self._model.name}" gives tokens that the model does not '
                "have. Save the model with the tokenizer that it was trained with."
            ) from None
        if not np.isfinite(states).all():
            raise LayerscopeError(
                f'The model "{self._model.name}" gives values that are not finite. Its weights '
                "may be damaged, or its training may have diverged."
            )
        places = ((key, position) for key, one in sentences.items() for position in one.positions)
        rows = {place: row for row, place in enumerate(places)}
        return states[[rows[ids[at], piece] for at, one in aligned.items() for piece in one.pieces]]

    def _run(self, sentences: list[Wanted], parts: int) -> Floats:
        """(positions, layers from 0, width), for sentences from the shortest to the longest."""
        if self._stack:
            return unpadded.states(self._stack, sentences)
        budget = _BATCH_TOKENS if self._model.device == "cpu" else _GPU_BATCH_TOKENS
        found = []
        for chosen in by_tokens(np.array([one.length for one in sentences]), budget // parts):
            batch = [sentences[at] for at in chosen]
            layers = self._model.hidden_states([one.inputs for one in batch])
            places = [(line, at) for line, one in enumerate(batch) for at in one.positions]
            lines, positions = torch.tensor(places, device=self._model.device).T
            found.append(torch.stack([layer[lines, positions] for layer in layers], dim=1).cpu())
        return torch.cat(found).numpy()
