"""Attention that is not learned. Each row is a word's weights over itself and earlier words."""

from functools import partial
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from ..attention.model import Fixed
from ..attention.settings import Architecture
from ..attention.text import Text


def _causal(weights: Tensor, ids: Tensor) -> Tensor:
    seen = weights.float().tril().to(ids.device)
    return (seen / seen.sum(-1, keepdim=True)).expand(len(ids), -1, -1)


def _by_distance(power: int, ids: Tensor) -> Tensor:
    """In proportion to 1 / (1 + distance) ** power."""
    places = torch.arange(ids.shape[1])
    return _causal((1.0 + (places[:, None] - places).abs()) ** -power, ids)


def _by_counts(training: Text, shape: Architecture) -> Fixed:
    """In proportion to 1 + how often the key stands within the window before the query."""
    size = shape.vocabulary
    document = np.repeat(np.arange(len(training.bounds) - 1), np.diff(training.bounds))
    table: Any = sparse.csr_array((size, size), dtype=np.int64)
    for distance in range(1, shape.window):
        queries = distance + np.flatnonzero(document[distance:] == document[:-distance])
        pairs = training.ids[queries], training.ids[queries - distance]
        table += sparse.coo_array((np.ones(len(queries), np.int64), pairs), table.shape).tocsr()
    table.sort_indices()
    listed = table.tocoo()
    # One cell past the table's end, so that every search lands on something.
    cells = np.append(listed.row.astype(np.int64) * size + listed.col, size**2)
    counts = np.append(listed.data, 0)

    def attend(ids: Tensor) -> Tensor:
        words = ids.cpu().numpy()
        queries, keys = np.tril_indices(words.shape[1])
        wanted = words[:, queries] * size + words[:, keys]
        found = cells.searchsorted(wanted)
        weights = np.zeros((*words.shape, words.shape[1]), np.float32)
        weights[:, queries, keys] = 1 + counts[found] * (cells[found] == wanted)
        return _causal(torch.from_numpy(weights), ids)

    return attend


def fixed_attention(variant: str, training: Text, shape: Architecture) -> Fixed | None:
    if variant == "counted":
        return _by_counts(training, shape)
    return None if variant == "learned" else partial(_by_distance, int(variant == "distance"))
