"""Neighbour agreement: the share of an item's nearest neighbours that have its label."""

from typing import Any

import numpy as np

from ..arrays import Floats, Integers
from ..measures.comparison import FOLDS, Folds
from ..measures.labels import Labelling
from ..measures.neighbours import has_rival, nearest, neighbour_counts, possible_neighbours
from ..measures.projections import discriminants
from ..measures.resampling import RESAMPLES
from ..measures.standardising import LinearMap
from .task import Task, one_per_row
from .vectors import VectorTask, folds_of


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
        hits = self._items.share_a_label(labels[neighbours], labels[self.queries, None]) * weights
        return np.stack(np.broadcast_arrays(hits.sum(axis=-1), weights.sum(axis=-1)), axis=-1)

    def score(self, outputs: Integers, among: np.ndarray | bool = True) -> Floats:
        """Only the neighbours that `among` marks count."""
        return self._shares(outputs, self._items.labels, among)[..., self._is_scored, :]

    def by_chance(self, neighbours: Integers, generator: np.random.Generator) -> Floats:
        """(shuffles, ...): the agreement with the labels shuffled."""
        labels = (self._items.shuffled(generator) for _ in range(RESAMPLES))
        sums = np.array([self._shares(neighbours, own, True).sum(axis=-2) for own in labels])
        return sums[..., 0] / np.maximum(sums[..., 1], 1)


class Labels(NeighbourAgreement, VectorTask):
    """The same for a ranking. A case is an item, and every item has its neighbours as outputs.

    Accuracy is the share of items whose nearest neighbour has their label, or one of their labels.
    """

    metric, second_metric = "neighbour agreement", "accuracy"
    shrinkages = (0.1, 0.5, 0.9)

    def __init__(self, items: Labelling, seed: int) -> None:
        super().__init__(items)
        self.texts, self.fold = np.arange(len(items.labels)), folds_of(items.repeats, seed)
        self.are_senses, self.possible = items.are_senses, possible_neighbours(items)
        self._order = np.random.default_rng(seed).permutation(self.texts)

    def outputs(self, points: Any, cases: Integers) -> Integers:
        return nearest(points, self._items, cases, self._order)

    def score(self, outputs: Integers, among: np.ndarray | bool = True) -> Floats:
        return super().score(outputs[self.queries], among)

    def second_score(self, outputs: Integers) -> Floats:
        labels = self._items.labels
        is_right = self._items.share_a_label(labels[outputs[self.rows, 0]], labels[self.rows])
        return one_per_row(is_right)

    def texts_of(self, cases: Integers) -> Integers:
        return cases

    def projections(self, points: Floats, cases: Integers) -> list[LinearMap]:
        labels, classes = self._items.labels, self._items.classes
        members = (
            labels[cases, None] == np.unique(labels) if classes is None else classes[labels[cases]]
        )
        return discriminants(points[cases], members, self.shrinkages)

    def chance(self, outputs: Integers, generator: np.random.Generator) -> Floats:
        return self.by_chance(outputs[self.queries], generator)

    @property
    def folds(self) -> Folds:
        return Folds(self.fold[self.rows])

    def folds_for(self, outputs: Integers) -> Folds:
        """Without a fold, only the pairs of an item and a neighbour that are both outside it count.

        Neighbours are often mutual, so any other pair would give away a held-out item's score.
        """
        values = [
            np.array([self.score(own, self.fold[own[self.queries]] != number) for own in outputs])
            for number in range(FOLDS)
        ]
        return Folds(self.fold[self.rows], values)
