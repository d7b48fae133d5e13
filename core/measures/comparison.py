"""Comparing candidates that were scored on the same rows: intervals, differences, ties, choices.

Every candidate gets the same resamples of the rows, so their differences are paired.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Integers
from .resampling import RESAMPLES, resampling_weights

FOLDS = 5
Aggregate = Callable[[Floats, Floats], Floats]
"""From a candidate's values, and (draws, rows) of weights, to a score for each draw."""
Rule = Callable[["Comparison"], int]
"""Chooses a candidate."""


def mean(values: Floats, weights: Floats) -> Floats:
    return weights @ values / weights.sum(axis=1)


def ratio(values: Floats, weights: Floats) -> Floats:
    """Each row has a total and a count. The score is the sum of the one over that of the other."""
    totals, counts = (weights @ values).T
    return totals / np.maximum(counts, 1e-9)


@dataclass(frozen=True)
class Interval:
    """An estimate and its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, resampled: Floats) -> "Interval":
        low, high = np.percentile(resampled, [2.5, 97.5])
        return cls(float(value), float(low), float(high))


@dataclass(frozen=True)
class Folds:
    """Each row's fold. If rows help to score each other, `values_without` each fold are needed."""

    of_rows: Integers
    values_without: Sequence[Floats] = ()


@dataclass(frozen=True)
class Comparison:
    """The candidates' `scores`, and (candidates, draws) of the same on `resampled` rows.

    `by_fold` has the comparison again without each of any folds.
    """

    scores: Floats
    resampled: Floats
    by_fold: Sequence["Comparison"] = ()

    @property
    def tied(self) -> np.ndarray:
        """Mark those that match or beat the highest in over 2.5% of the resamples."""
        highest = self.resampled[self.scores.argmax()]
        return (self.resampled >= highest - 1e-12).mean(axis=1) > 0.025

    def no_worse_than(self, other: int, margin: float) -> np.ndarray:
        """Mark those whose whole interval against another is within the margin, or above it.

        A tie only fails to show a difference. This shows that there is none that matters.
        """
        return np.percentile(self.resampled - self.resampled[other], 2.5, axis=1) >= -margin

    @property
    def bounds(self) -> Floats:
        """(2, candidates): the ends of every 95% interval."""
        return np.percentile(self.resampled, [2.5, 97.5], axis=1)

    def interval(self, one: int = 0) -> Interval:
        return Interval.around(self.scores[one], self.resampled[one])

    def difference(self, one: int = 0, other: int = 1) -> Interval:
        gap = self.scores[one] - self.scores[other]
        return Interval.around(gap, self.resampled[one] - self.resampled[other])

    def cross_validated(self, rule: Rule, values: Floats, folds: Folds) -> Floats:
        """Each row's value under the candidate that the rule chose without that row's fold.

        The highest of hundreds of scores is partly luck, and the score of these values is not.
        """
        chosen = np.array([rule(one) for one in self.by_fold])
        return values[chosen[folds.of_rows], np.arange(len(folds.of_rows))]


def compare(
    values: Floats | Sequence[Floats],
    aggregate: Aggregate = mean,
    groups: Integers | None = None,
    seed: int = 0,
    folds: Folds | None = None,
    resamples: int = RESAMPLES,
) -> Comparison:
    """Score each candidate's `values`, which have a first axis of rows.

    Rows with the same one of the `groups` are no separate evidence, and are resampled together.
    """
    rows = len(values[0])
    numbers = np.arange(rows) if groups is None else np.unique(groups, return_inverse=True)[1]
    drawn = resampling_weights(int(numbers.max()) + 1, seed, resamples)[:, numbers]
    weights = np.vstack([np.ones(rows), drawn])

    def scored(candidates: Floats | Sequence[Floats], own: Floats) -> Comparison:
        found = np.array([aggregate(one, own) for one in candidates])
        return Comparison(found[:, 0], found[:, 1:])

    if folds is None:
        return scored(values, weights)
    without = enumerate(folds.values_without or [values] * FOLDS)
    by_fold = [scored(own, weights * (folds.of_rows != number)) for number, own in without]
    return replace(scored(values, weights), by_fold=by_fold)


def seed_margin(deviation: float, freedom: int) -> float:
    """The 95% margin of a difference between trainings. Seeds are too few to resample."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975) * deviation)
