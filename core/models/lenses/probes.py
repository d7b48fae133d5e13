"""The inputs from which a model makes one prediction for each token of a text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from operator import eq
from typing import Any

import numpy as np

from ...arrays import Floats
from ..tokenising.passages import MASKED_SHARE, Encoded

POOLINGS = ("first", "last", "mean")
"""What a classifier's head may read of a text's tokens."""
_LONGEST_SPAN = 24
_POOLED = ("classifier", "embedder")


@dataclass(frozen=True)
class Probe(Encoded):
    """A text to run. `reads` is (predictions, tokens): each one's weights on the tokens' states."""

    reads: Floats = field(kw_only=True)


def _at(ids: Sequence[int], positions: Any) -> Probe:
    return Probe({"input_ids": list(ids)}, reads=np.eye(len(ids), dtype=np.float32)[positions])


@dataclass(frozen=True)
class Prober:
    """Probes for one `kind` of model. A classifier or an embedder has one of the `POOLINGS`.

    For an embedder, `prompt` is the ids of an empty text, and every probe has the same `shares`.
    """

    tokenizer: Any
    kind: str
    pooling: str = "first"
    prompt: Sequence[int] = ()
    shares: dict[str, Any] = field(default_factory=dict)

    def is_added(self, ids: Sequence[int]) -> np.ndarray:
        """Mark any prompt, and special tokens other than an unknown word's or a hidden one's."""
        words = {self.tokenizer.unk_token_id, self.tokenizer.mask_token_id}
        found = np.isin(ids, list(set(self.tokenizer.all_special_ids) - words))
        found[: sum(takewhile(bool, map(eq, ids, self.prompt)))] = True
        return found

    def whole(self, ids: Sequence[int]) -> Probe:
        if self.kind not in _POOLED:
            return _at(ids, slice(None))
        reads = np.full((1, len(ids)), 1 / len(ids), "f")
        if self.pooling != "mean":
            reads = _at(ids, [0 if self.pooling == "first" else -1]).reads
        return Probe({"input_ids": list(ids)}, self.shares, reads=reads)

    def _hiding(self, ids: Sequence[int], positions: Any) -> Probe:
        hidden = np.array(ids)
        hidden[positions] = self.tokenizer.mask_token_id
        return _at(hidden.tolist(), positions)

    def _span(self, ids: Sequence[int], first: int, last: int) -> Probe:
        is_inside = (first <= np.arange(len(ids))) & (np.arange(len(ids)) <= last)
        return self.whole(np.array(ids)[is_inside | self.is_added(ids)].tolist())

    def for_each_token(self, ids: Sequence[int]) -> list[Probe]:
        """A masked model has each token hidden in turn. One that pools reads the text up to each.

        For an added token, they read the whole text.
        """
        added = enumerate(self.is_added(ids))
        if self.kind == "masked":
            return [_at(ids, [at]) if own else self._hiding(ids, [at]) for at, own in added]
        if self.kind in _POOLED:
            return [self._span(ids, 0, len(ids) if own else at) for at, own in added]
        return [self.whole(ids)]

    def to_fit(self, ids: Sequence[int], generator: np.random.Generator) -> Iterator[Probe]:
        """Predictions of the same sort, from a longer text. A masked model's never run out.

        A decoder's first position is left out, since its vector is unlike any other.
        """
        own = np.flatnonzero(~self.is_added(ids))
        if self.kind in ("decoder", "token classifier"):
            yield _at(ids, own[own > 0] if self.kind == "decoder" else own)
        while self.kind == "masked":
            count = max(1, round(MASKED_SHARE * len(own)))
            yield self._hiding(ids, generator.choice(own, count, replace=False))
        if self.kind in _POOLED:
            for first in generator.permutation(own):
                yield self._span(ids, first, first + generator.integers(_LONGEST_SPAN))
