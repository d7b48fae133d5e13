"""Finding an item's nearest neighbours, among the items that may be its neighbours."""

from typing import Any

import numpy as np

from ..arrays import Integers
from .effort import NEIGHBOURS
from .labels import Labelling, group_sizes, pair_codes

_BLOCK_VALUES = 2**24


def neighbour_counts(items: Labelling, labels: Integers) -> Integers:
    """How many neighbours each item is scored on: ten, or as many as could have its label."""
    in_family = group_sizes(pair_codes(labels, items.family))
    return np.minimum(NEIGHBOURS, in_family - group_sizes(pair_codes(labels, items.repeats)))


def possible_neighbours(items: Labelling) -> Integers:
    """How many of the ten that `nearest` lists for each item may really be its neighbours."""
    return np.minimum(NEIGHBOURS, group_sizes(items.family) - group_sizes(items.repeats))


def has_rival(items: Labelling) -> np.ndarray:
    """Mark the items whose family has more than one label."""
    pairs = np.unique(pair_codes(items.family, items.labels), return_index=True)[1]
    return np.bincount(items.family[pairs])[items.family] > 1


def nearest(points: Any, items: Labelling, queries: Integers, order: Integers) -> Integers:
    """Find each query's ten nearest items by dot product, the nearest first. Points may be sparse.

    Repeats and other families come last. Exact ties go by `order`, which should be random: a file
    is often sorted by label.
    """
    from sklearn.utils.extmath import safe_sparse_dot

    candidates, family, repeats = points[order], items.family[order], items.repeats[order]
    count, step = min(NEIGHBOURS, len(order)), max(1, _BLOCK_VALUES // len(order))
    found = []
    for block in np.split(queries, range(step, len(queries), step)):
        distances = -safe_sparse_dot(points[block], candidates.T, dense_output=True)
        distances[items.family[block, None] != family] = np.inf
        distances[items.repeats[block, None] == repeats] = np.inf
        closest = np.argpartition(distances, count - 1, axis=1)[:, :count]
        ranked = np.take_along_axis(distances, closest, axis=1).argsort(axis=1, kind="stable")
        found.append(order[np.take_along_axis(closest, ranked, axis=1)])
    return np.concatenate(found)
