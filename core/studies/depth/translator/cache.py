"""The decoder's key-value cache, for incremental decoding."""

from collections.abc import Iterator

import torch
from torch import Tensor

KeysValues = tuple[Tensor, ...]
"""One layer's keys and values, each (batch, heads, tokens, head size)."""


class KeyValueCache:
    """Every decoder layer's keys and values, for the source and for the tokens decoded so far.

    `source` is (layers, 2, sentences, heads, tokens, head size). `target` is the same with a row
    for each of a sentence's `beam` hypotheses, and has room for as many tokens as `positions`.
    """

    def __init__(self, source: Tensor, source_mask: Tensor, positions: Tensor, beam: int) -> None:
        layers, _, sentences, heads, _, size = source.shape
        self.source, self.source_mask, self.positions = source, source_mask, positions
        self.target = source.new_empty(layers, 2, sentences * beam, heads, len(positions), size)
        self.length = 0

    def advance(self) -> Iterator[tuple[KeysValues, KeysValues]]:
        """Add a slot for one more token, and give each layer's view of the target and source."""
        self.length += 1
        for target, source in zip(self.target[..., : self.length, :], self.source, strict=True):
            yield target.unbind(), source.unbind()

    def select(self, sentences: Tensor, hypotheses: Tensor) -> None:
        """Keep only these sentences and hypotheses, in this order."""
        _move_to_front(self.source, sentences)
        _move_to_front(self.target[..., : self.length, :], hypotheses)
        self.source = self.source[:, :, : len(sentences)]
        self.target = self.target[:, :, : len(hypotheses)]
        self.source_mask = self.source_mask[sentences]


def _move_to_front(cache: Tensor, rows: Tensor) -> None:
    """Put `rows` first along the batch axis, in place, copying only those that move."""
    moved = (rows != torch.arange(len(rows), device=rows.device)).nonzero()[:, 0]
    if len(moved):
        cache.index_copy_(2, moved, cache.index_select(2, rows[moved]))
