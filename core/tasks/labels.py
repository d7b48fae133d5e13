"""Neighbour agreement: the share of an item's nearest neighbours that have its label."""

import numpy as np

from ..arrays import Floats, Integers
from ..measures.comparison import FOLDS, Folds
from ..measures.labels import Labelling
from ..measures.neighbours import has_rival, neighbour_counts
from ..measures.resampling import RESAMPLES
from .task import Task


class NeighbourAgreement(Task[Integers]):
    """The outputs are (..., queries, 10): the neighbours that `nearest` finds for the `queries`.

    By default those are all the items whose family has more than one label. The `rows` are those
    of them that could have a neighbour with their label, and each is scored on so many `counts`.
    """

    def __init__(self, items: Labelling, queries: Integers | None = None) -> None:
        self._items = items
        self.queries = np.flatnonzero(has_rival(items)) if queries is None else queries
        counts = neighbour_counts(items, items.labels)[self.queries]
        self._is_scored = counts > 0
        self.rows, self.counts = self.queries[self._is_scored], counts[self._is_scored]
        self.groups = items.unit[self.rows]

    def _shares(self, neighbours: Integers, labels: Integers, among: np.ndarray | bool) -> Floats:
        """For each query: the share of neighbours that are hits, and the share that count."""
        counts = neighbour_counts(self._items, labels)[self.queries, None]
        weights = (np.arange(neighbours.shape[-1]) < counts) / np.maximum(counts, 1) * among
        hits = (labels[neighbours] == labels[self.queries, None]) * weights
        return np.stack(np.broadcast_arrays(hits.sum(axis=-1), weights.sum(axis=-1)), axis=-1)

    def score(self, outputs: Integers, among: np.ndarray | bool = True) -> Floats:
        """Only the neighbours that `among` marks count."""
        return self._shares(outputs, self._items.labels, among)[..., self._is_scored, :]

    def by_chance(self, neighbours: Integers, generator: np.random.Generator) -> Floats:
        """(shuffles, ...): the agreement with the labels shuffled."""
        labels = (self._items.shuffled(generator) for _ in range(RESAMPLES))
        sums = np.array([self._shares(neighbours, own, True).sum(axis=-2) for own in labels])
        return sums[..., 0] / np.maximum(sums[..., 1], 1)

    def folds(self, neighbours: Integers, generator: np.random.Generator) -> Folds:
        """Without a fold, only the pairs of an item and a neighbour that are both outside it count.

        Neighbours are often mutual, so any other pair would give away a held-out item's score.
        """
        repeats = self._items.repeats
        fold = generator.permutation(repeats.max() + 1)[repeats] % FOLDS
        outside = (fold != number for number in range(FOLDS))
        values = [
            self.score(neighbours, own[neighbours] & own[self.queries, None]) for own in outside
        ]
        return Folds(fold[self.rows], values)
