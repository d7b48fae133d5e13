"""Attention that is not learned. Each row is a word's weights over itself and earlier words."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from ...arrays import Integers
from ..attention.counts.text import Text
from ..attention.gpt.model import FixedAttention
from ..attention.gpt.plan import Architecture

_ASSOCIATION_SPAN, _SMOOTHING = 5, 5


class PairCounts:
    """How often a key word occurs up to `span` positions before a query word."""

    def __init__(self, text: Text, vocabulary: int, span: int) -> None:
        document = np.repeat(np.arange(len(text.bounds) - 1), np.diff(text.bounds))
        matrix: Any = sparse.csr_array((vocabulary, vocabulary), dtype=np.int64)
        for distance in range(1, span + 1):
            queries = distance + np.flatnonzero(document[distance:] == document[:-distance])
            pairs = text.ids[queries], text.ids[queries - distance]
            ones = np.ones(len(queries), np.int64)
            matrix += sparse.coo_array((ones, pairs), matrix.shape).tocsr()
        matrix.sort_indices()
        listed = matrix.tocoo()
        self._as_query, self._as_key = matrix.sum(axis=1), matrix.sum(axis=0) / matrix.sum()
        # The pairs' flat indices, in order. A sentinel at the end keeps every search within bounds.
        self._pairs = np.append(
            listed.row.astype(np.int64) * vocabulary + listed.col, vocabulary**2
        )
        self._counts, self._vocabulary = np.append(listed.data, 0), vocabulary

    def observed(self, queries: Integers, keys: Integers) -> Integers:
        wanted = queries * self._vocabulary + keys
        found = self._pairs.searchsorted(wanted)
        return self._counts[found] * (self._pairs[found] == wanted)

    def association(self, queries: Integers, keys: Integers) -> np.ndarray:
        """The observed count over that expected from the words' frequencies, both smoothed."""
        expected = self._as_query[queries] * self._as_key[keys]
        return (self.observed(queries, keys) + _SMOOTHING) / (expected + _SMOOTHING)


def _weights(of_words: Callable[[Integers, Integers], Any], decays: bool, ids: Tensor) -> Tensor:
    """Weight each key by `of_words(query, key)`, times 1 / (1 + distance) if it `decays`.

    Returns (batch, query, key), with the future masked and each row summing to 1.
    """
    words = ids.cpu().numpy()
    queries, keys = np.tril_indices(words.shape[1])
    decay = 1 / (1 + queries - keys) if decays else 1
    weights = np.zeros((*words.shape, words.shape[1]), np.float32)
    weights[:, queries, keys] = of_words(words[:, queries], words[:, keys]) * decay
    return torch.from_numpy(weights / weights.sum(axis=-1, keepdims=True)).to(ids.device)


def fixed_attention(variant: str, training: Text, shape: Architecture) -> FixedAttention | None:
    """Build one of the `VARIANTS` from the training text. Learned attention needs nothing."""
    if variant == "learned":
        return None
    if variant in ("uniform", "distance"):
        return FixedAttention(partial(_weights, lambda *_: 1, variant == "distance"))
    if variant == "counted":
        raw = PairCounts(training, shape.vocabulary, shape.window - 1)
        return FixedAttention(partial(_weights, lambda *pair: 1 + raw.observed(*pair), False))
    association = PairCounts(training, shape.vocabulary, _ASSOCIATION_SPAN).association
    return FixedAttention(partial(_weights, association, True), is_prior=variant == "started")
