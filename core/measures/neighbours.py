"""Finding an item's nearest neighbours, among the items that may be its neighbours."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..arrays import Floats, Integers
from .effort import NEIGHBOURS
from .labels import Labelling, group_sizes, pair_codes

_BLOCK_VALUES, _RUN = 2**21, 16


def neighbour_counts(items: Labelling, labels: Integers) -> Integers:
    """How many neighbours each item is scored on: ten, or as many as could have its label."""
    in_family = group_sizes(pair_codes(labels, items.family))
    if items.overlap is not None:
        in_family = (items.overlap @ np.bincount(labels))[labels]
    return np.minimum(NEIGHBOURS, in_family - group_sizes(pair_codes(labels, items.repeats)))


def possible_neighbours(items: Labelling) -> Integers:
    """How many of the ten that `nearest` lists for each item may really be its neighbours."""
    return np.minimum(NEIGHBOURS, group_sizes(items.family) - group_sizes(items.repeats))


def has_rival(items: Labelling) -> np.ndarray:
    """Mark the items whose family has more than one label."""
    pairs = np.unique(pair_codes(items.family, items.labels), return_index=True)[1]
    return np.bincount(items.family[pairs])[items.family] > 1


def highest(scores: Floats) -> Integers:
    """The places of each row's ten highest scores, the highest first.

    They lie in the ten sets of columns with the highest maxima, so only those are sorted.
    """
    rows, columns = scores.shape
    places = np.broadcast_to(np.arange(columns), scores.shape)
    if (sets := columns // _RUN) > 2 * NEIGHBOURS:
        maxima = scores[:, : sets * _RUN].reshape(rows, _RUN, sets).max(axis=1)
        best = np.argpartition(maxima, -NEIGHBOURS, axis=1)[:, None, -NEIGHBOURS:]
        in_sets = (best + sets * np.arange(_RUN)[:, None]).reshape(rows, -1)
        places = np.hstack([in_sets, places[:, sets * _RUN :]])
    ranked = np.argsort(-np.take_along_axis(scores, places, axis=1), axis=1)[:, :NEIGHBOURS]
    return np.take_along_axis(places, ranked, axis=1)


def highest_products(
    queries: Any, others: Any, exclude: Callable[[slice, Floats], None] = lambda *_: None
) -> tuple[Integers, Floats]:
    """For each query, the ten others with the highest dot products, and those. Both may be sparse.

    `exclude` may set some of a block of queries' products to minus infinity.
    """
    from sklearn.utils.extmath import safe_sparse_dot

    step, found = max(64, _BLOCK_VALUES // others.shape[0]), []
    for block in (slice(at, at + step) for at in range(0, queries.shape[0], step)):
        exclude(block, scores := safe_sparse_dot(queries[block], others.T, dense_output=True))
        found.append((best := highest(scores), np.take_along_axis(scores, best, axis=1)))
    return np.concatenate([one[0] for one in found]), np.concatenate([one[1] for one in found])


def nearest(points: Any, items: Labelling, queries: Integers, order: Integers) -> Integers:
    """Find each query's ten nearest items by dot product, the nearest first. Points may be sparse.

    Repeats and other families come last. Exact ties go by `order`, which should be random: a file
    is often sorted by label.
    """
    places, has_repeats = order.argsort(), items.repeats.max() + 1 < len(order)

    def exclude(block: slice, scores: Floats) -> None:
        own = queries[block]
        scores[np.arange(len(own)), places[own]] = -np.inf
        if has_repeats:
            scores[items.repeats[own, None] == items.repeats[order]] = -np.inf
        if items.family.any():
            scores[items.family[own, None] != items.family[order]] = -np.inf

    return order[highest_products(points[queries], points[order], exclude)[0]]
