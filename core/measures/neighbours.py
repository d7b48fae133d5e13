"""Neighbour agreement: the share of an item's nearest neighbours that have its label."""

from typing import Any

import numpy as np

from ..arrays import Arrays, Floats, Integers
from ..progress import Progress
from .effort import MAX_QUERIES, NEIGHBOURS
from .labels import Labelling, group_sizes, labelling, pair_codes
from .representations import Representations
from .resampling import RESAMPLES, resampling_weights
from .similarity import is_constant
from .standardising import Standardisation, unit_length

_BLOCK_VALUES = 2**24


def neighbour_counts(items: Labelling, labels: Integers) -> Integers:
    """How many neighbours each item is scored on: ten, or as many as could have its label."""
    in_family = group_sizes(pair_codes(labels, items.family))
    return np.minimum(NEIGHBOURS, in_family - group_sizes(pair_codes(labels, items.repeats)))


def possible_neighbours(items: Labelling) -> Integers:
    """How many of the ten that `nearest` lists for each item may really be its neighbours."""
    return np.minimum(NEIGHBOURS, group_sizes(items.family) - group_sizes(items.repeats))


def _has_rival(items: Labelling) -> np.ndarray:
    """Mark the items whose family has more than one label."""
    pairs = np.unique(pair_codes(items.family, items.labels), return_index=True)[1]
    return np.bincount(items.family[pairs])[items.family] > 1


def scorable(items: Labelling) -> np.ndarray:
    """Mark the items that could have a neighbour with their label, and one with another."""
    return _has_rival(items) & (neighbour_counts(items, items.labels) > 0)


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


def _hits(neighbours: Integers, queries: Integers, labels: Integers, counts: Integers) -> Integers:
    """Count the queries' neighbours that have their label: (layers, queries)."""
    is_used = np.arange(neighbours.shape[2]) < counts[:, None]
    return ((labels[neighbours] == labels[queries, None]) & is_used).sum(axis=2)


def _queries(items: Labelling, generator: np.random.Generator) -> Integers:
    """The items to score: those whose family has a rival label, or a sample of them."""
    return np.sort(generator.permutation(np.flatnonzero(_has_rival(items)))[:MAX_QUERIES])


def neighbour_agreement(data: Representations, seed: int, progress: Progress) -> Arrays:
    """Score every layer. There are no scores without usable labels, or if no vectors differ.

    By layer: `agreement`, its 95% interval from `low` to `high`, `chance` with the labels shuffled,
    and whether it is `tied` with the best. `best_by_chance` is what the best layer reaches in 2.5%
    of shuffles; if the real best is no higher, all are tied. By scored item: its position in
    `items`, its number of neighbours in `counts`, and in each layer its `hits`.
    """
    if (items := labelling(data)) is None:
        return {}
    generator = np.random.default_rng(seed)
    queries, order = _queries(items, generator), generator.permutation(len(items.positions))
    counts = neighbour_counts(items, items.labels)[queries]
    if not counts.any() or all(is_constant(matrix[items.positions]) for matrix in data.vectors):
        return {}
    by_layer = []
    for done, matrix in enumerate(data.vectors):
        progress("Finding each layer's neighbours", done, len(data.vectors))
        labelled = matrix[items.positions]
        points = Standardisation.fitted_to(unit_length(labelled)).embed(labelled)
        by_layer.append(nearest(points, items, queries, order))
    neighbours = np.array(by_layer)

    def agreement_of(labels: Integers) -> Floats:
        own = neighbour_counts(items, labels)[queries]
        shares = _hits(neighbours, queries, labels, own) / np.maximum(own, 1)
        return shares.sum(axis=1) / max(1, np.count_nonzero(own))

    agreement = agreement_of(items.labels)
    shuffled = np.array([agreement_of(items.shuffled(generator)) for _ in range(RESAMPLES)])
    best_by_chance = np.percentile(shuffled.max(axis=1), 97.5)

    scored = counts > 0
    hits = _hits(neighbours, queries, items.labels, counts)[:, scored]
    units = np.unique(items.unit[queries[scored]], return_inverse=True)[1]
    weights = resampling_weights(int(units.max()) + 1, seed)[:, units]
    resampled = (hits / counts[scored]) @ weights.T / weights.sum(axis=1)
    low, high = np.percentile(resampled, [2.5, 97.5], axis=1)
    matches_best = (resampled >= resampled[agreement.argmax()] - 1e-12).mean(axis=1) > 0.025
    return {
        "agreement": agreement,
        "low": low,
        "high": high,
        "chance": shuffled.mean(axis=0),
        "best_by_chance": np.array(best_by_chance),
        "tied": matches_best | (agreement.max() <= best_by_chance),
        "items": items.positions[queries[scored]].astype(np.int32),
        "counts": counts[scored].astype(np.uint8),
        "hits": hits.astype(np.uint8),
    }
