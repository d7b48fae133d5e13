"""Pairs: how well the similarity of two texts follows their score, or their yes or no."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..measures.projections import whitened_by
from ..measures.standardising import LinearMap
from .vectors import VectorTask, folds_of


def _weights_by_value(values: Floats, weights: Floats) -> tuple[Floats, Integers]:
    """(draws, distinct values from the lowest) of summed weights, and each row's place there."""
    _, places, sizes = np.unique(values, return_inverse=True, return_counts=True)
    in_order = weights[:, np.argsort(values)]
    return np.add.reduceat(in_order, np.cumsum(sizes) - sizes, axis=1), places


def spearman(values: Floats, weights: Floats) -> Floats:
    """Between the two columns, with each row taken as often as it weighs. Ties share a rank."""

    def centred_ranks(column: Floats) -> Floats:
        sums, places = _weights_by_value(column, weights)
        ends = sums.cumsum(axis=1)
        return (ends - sums / 2 - ends[:, -1:] / 2)[:, places]

    one, other = map(centred_ranks, values.T)
    covariance, *variances = (
        np.einsum("dr,dr,dr->d", weights, a, b)
        for a, b in ((one, other), (one, one), (other, other))
    )
    return covariance / np.sqrt(variances[0] * variances[1]).clip(1e-12)


def average_precision(values: Floats, weights: Floats) -> Floats:
    """Of the first column as a guess at the second, which is 0 or 1."""
    found, right = (
        _weights_by_value(-values[:, 0], w)[0] for w in (weights, weights * values[:, 1])
    )
    precision = right.cumsum(axis=1) / found.cumsum(axis=1).clip(1e-12)
    return (precision * right).sum(axis=1) / right.sum(axis=1).clip(1e-12)


class Pairs(VectorTask):
    """A case is a pair, and its output is its similarity. Two different scores mean yes and no."""

    shrinkages = (0.9,)  # The folds' similarities are ranked together, so they need one scale.

    def __init__(self, links: pd.DataFrame, groups: Integers, seed: int) -> None:
        """`links` has the places `first` and `second`, and a `score`. `groups` has one for each."""
        self._pairs, self.gold = links[["first", "second"]].to_numpy(), links["score"].to_numpy()
        self.texts, self.groups = np.arange(self._pairs.max() + 1), groups
        self.fold, self.metric = folds_of(groups, seed), "spearman"
        if len(set(self.gold)) == 2:
            self.metric, self.gold = "average precision", 1.0 * (self.gold == self.gold.max())

    def outputs(self, points: Any, cases: Integers) -> np.ndarray:
        first, second = (points[side] for side in self._pairs[cases].T)
        return np.asarray((first * second).sum(axis=1))

    def score(self, outputs: np.ndarray) -> Floats:
        """The similarity's rank, on which all candidates have one scale, beside the answer."""
        return np.column_stack([pd.Series(outputs).rank(pct=True), self.gold])

    def aggregate(self, values: Floats, weights: Floats) -> Floats:
        return (spearman if self.metric == "spearman" else average_precision)(values, weights)

    def texts_of(self, cases: Integers) -> Integers:
        return np.unique(self._pairs[cases])

    def projections(self, points: Floats, cases: Integers) -> list[LinearMap]:
        first, second = points[self._pairs[cases[self.gold[cases] > self.gold[cases].mean()]].T]
        return whitened_by(first - second, points[self.texts_of(cases)], self.shrinkages)

    def chance(self, outputs: np.ndarray, generator: np.random.Generator) -> Floats:
        return np.zeros(1) if self.metric == "spearman" else self.gold.mean(keepdims=True)
