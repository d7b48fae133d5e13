"""Attention that is not learned. Each row is a word's weights over itself and earlier words."""

from functools import partial
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from ..attention.model import FixedAttention
from ..attention.plan import Architecture
from ..attention.text import Text


def _causal(weights: Tensor, ids: Tensor) -> Tensor:
    """Mask the future, and make each row sum to 1: (batch, query, key)."""
    visible = weights.float().tril().to(ids.device)
    return (visible / visible.sum(-1, keepdim=True)).expand(len(ids), -1, -1)


def _by_distance(power: int, ids: Tensor) -> Tensor:
    """Weight each key by 1 / (1 + distance) ** power."""
    positions = torch.arange(ids.shape[1])
    return _causal((1.0 + (positions[:, None] - positions).abs()) ** -power, ids)


def _by_counts(training: Text, shape: Architecture) -> FixedAttention:
    """Weight each key by 1 + how often its word occurs within a window before the query's word."""
    size = shape.vocabulary
    document = np.repeat(np.arange(len(training.bounds) - 1), np.diff(training.bounds))
    matrix: Any = sparse.csr_array((size, size), dtype=np.int64)
    for distance in range(1, shape.window):
        queries = distance + np.flatnonzero(document[distance:] == document[:-distance])
        pairs = training.ids[queries], training.ids[queries - distance]
        matrix += sparse.coo_array((np.ones(len(queries), np.int64), pairs), matrix.shape).tocsr()
    matrix.sort_indices()
    listed = matrix.tocoo()
    # The pairs' flat indices, in order. A sentinel at the end keeps every search within bounds.
    indices = np.append(listed.row.astype(np.int64) * size + listed.col, size**2)
    counts = np.append(listed.data, 0)

    def attend(ids: Tensor) -> Tensor:
        words = ids.cpu().numpy()
        queries, keys = np.tril_indices(words.shape[1])
        wanted = words[:, queries] * size + words[:, keys]
        found = indices.searchsorted(wanted)
        weights = np.zeros((*words.shape, words.shape[1]), np.float32)
        weights[:, queries, keys] = 1 + counts[found] * (indices[found] == wanted)
        return _causal(torch.from_numpy(weights), ids)

    return attend


def fixed_attention(variant: str, training: Text, shape: Architecture) -> FixedAttention | None:
    if variant == "counted":
        return _by_counts(training, shape)
    if variant == "learned":
        return None
    return partial(_by_distance, 1 if variant == "distance" else 0)  # A power of 0 is uniform.
