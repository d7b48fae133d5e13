"""The inputs from which a model makes one prediction for each token of a text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...arrays import Floats
from ..tokenising.passages import MASKED_SHARE, Encoded

POOLINGS = ("first", "last", "mean")
"""What a classifier's head may read of a text's tokens."""
_LONGEST_SPAN = 24


@dataclass(frozen=True)
class Probe(Encoded):
    """A text to run. `reads` is (predictions, tokens): each one's weights on the tokens' states."""

    reads: Floats = field(kw_only=True)


def _at(ids: Sequence[int], positions: Any) -> Probe:
    return Probe({"input_ids": list(ids)}, reads=np.eye(len(ids), dtype=np.float32)[positions])


@dataclass(frozen=True)
class Prober:
    """Probes for one `kind` of model. A classifier's head has one of the `POOLINGS`."""

    tokenizer: Any
    kind: str
    pooling: str = "first"

    def is_added(self, ids: Sequence[int]) -> np.ndarray:
        """Mark the special tokens, apart from an unknown word's or a hidden one's."""
        words = {self.tokenizer.unk_token_id, self.tokenizer.mask_token_id}
        return np.isin(ids, list(set(self.tokenizer.all_special_ids) - words))

    def whole(self, ids: Sequence[int]) -> Probe:
        if self.kind != "classifier":
            return _at(ids, slice(None))
        if self.pooling != "mean":
            return _at(ids, [0 if self.pooling == "first" else -1])
        return Probe({"input_ids": list(ids)}, reads=np.full((1, len(ids)), 1 / len(ids), "f"))

    def _hiding(self, ids: Sequence[int], positions: Any) -> Probe:
        hidden = np.array(ids)
        hidden[positions] = self.tokenizer.mask_token_id
        return _at(hidden.tolist(), positions)

    def _span(self, ids: Sequence[int], first: int, last: int) -> Probe:
        is_inside = (first <= np.arange(len(ids))) & (np.arange(len(ids)) <= last)
        return self.whole(np.array(ids)[is_inside | self.is_added(ids)].tolist())

    def for_each_token(self, ids: Sequence[int]) -> list[Probe]:
        """A masked model has each token hidden in turn. A classifier reads the text up to each.

        For a special token, they read the whole text.
        """
        added = enumerate(self.is_added(ids))
        if self.kind == "masked":
            return [_at(ids, [at]) if own else self._hiding(ids, [at]) for at, own in added]
        if self.kind == "classifier":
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
        if self.kind == "classifier":
            for first in generator.permutation(own):
                yield self._span(ids, first, first + generator.integers(_LONGEST_SPAN))
