"""Choosing among many candidate embeddings by neighbour agreement, without flattering the winner.

The highest of hundreds of scores is partly luck. So a choice is scored by cross-validation: it is
made on four fifths of the items, and scored on the other fifth, for each fifth in turn.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from .labels import Labelling
from .neighbours import neighbour_counts, scorable
from .resampling import RESAMPLES, resampling_weights

FOLDS = 5
Rule = Callable[[Floats, np.ndarray], int]
"""Chooses a candidate, given each one's score and whether it is tied with the highest."""


def highest(scores: Floats, tied: np.ndarray) -> int:
    return int(scores.argmax())


def highest_among(allowed: np.ndarray) -> Rule:
    return lambda scores, _: int(np.where(allowed, scores, -np.inf).argmax())


def cheapest_tied(costs: Floats, preferred: np.ndarray) -> Rule:
    """Of the tied candidates take the cheapest; of those, a `preferred` one or else the highest."""
    return lambda scores, tied: int(np.lexsort((-scores, ~preferred, costs, ~tied))[0])


@dataclass(frozen=True)
class Interval:
    """An estimate and its 95% interval."""

    value: float
    low: float
    high: float


class Contest:
    """Candidates' agreements on the same items, from `neighbours` of (candidates, items, 10).

    `shares` is (candidates, scored items): the share of each one's neighbours that have its label.
    """

    def __init__(self, neighbours: Integers, items: Labelling, seed: int) -> None:
        self._items, self._generator = items, np.random.default_rng(seed)
        self._scored = np.flatnonzero(scorable(items))
        self._neighbours = neighbours[:, self._scored]
        units = np.unique(items.unit[self._scored], return_inverse=True)[1]
        self._resamples = resampling_weights(int(units.max()) + 1, seed)[:, units]
        self.shares = self.shares_of(neighbours)
        self.scores: Floats = self.shares.mean(axis=1)
        self.tied = self._judge(self.shares, np.ones_like(self.shares))[1]

        best = self._neighbours[self.scores.argmax()]
        shuffled = [
            self._agreement(best, items.shuffled(self._generator)) for _ in range(RESAMPLES)
        ]
        self.chance, self._chance_margin = float(np.mean(shuffled)), 1.96 * float(np.std(shuffled))

        fold = self._generator.permutation(items.repeats.max() + 1)[items.repeats] % FOLDS
        self._fold = fold[self._scored]
        self._verdicts = [self._judge_within(fold != number) for number in range(FOLDS)]

    def _weights(self, labels: Integers) -> Floats:
        """What each of an item's neighbours counts for. An item of a small class has fewer."""
        counts = neighbour_counts(self._items, labels)[self._scored, None]
        return (np.arange(self._neighbours.shape[2]) < counts) / np.maximum(counts, 1)

    def _hits(self, neighbours: Integers, labels: Integers) -> Floats:
        return (labels[neighbours] == labels[self._scored, None]) * self._weights(labels)

    def _agreement(self, neighbours: Integers, labels: Integers) -> float:
        return float(self._hits(neighbours, labels).sum() / max(self._weights(labels).sum(), 1))

    def shares_of(self, neighbours: Integers) -> Floats:
        """The `shares` of any embeddings, such as a baseline, from (..., items, 10)."""
        return self._hits(neighbours[..., self._scored, :], self._items.labels).sum(axis=-1)

    def _judge(self, hits: Floats, totals: Floats) -> tuple[Floats, np.ndarray]:
        """Score the candidates. One is tied if it matches the highest in over 2.5% of resamples."""
        scores = hits.sum(axis=1) / np.maximum(totals.sum(axis=1), 1e-9)
        resampled = hits @ self._resamples.T / np.maximum(totals @ self._resamples.T, 1e-9)
        return scores, (resampled >= resampled[scores.argmax()] - 1e-12).mean(axis=1) > 0.025

    def _judge_within(self, kept: np.ndarray) -> tuple[Floats, np.ndarray]:
        """Judge by the pairs of an item and a neighbour that are both kept.

        Neighbours are often mutual, so any other pair would give away a held-out item's score.
        """
        labels, inside = self._items.labels, kept[self._neighbours] & kept[self._scored, None]
        hits = (self._hits(self._neighbours, labels) * inside).sum(axis=2)
        return self._judge(hits, (self._weights(labels) * inside).sum(axis=2))

    def cross_validated(self, rule: Rule) -> Floats:
        """Each item's share under the candidate that the rule chose without that item's fold."""
        chosen = np.array([rule(*verdict) for verdict in self._verdicts])
        return self.shares[chosen[self._fold], np.arange(len(self._scored))]

    def _resampled(self, shares: Floats) -> Interval:
        means = self._resamples @ shares / self._resamples.sum(axis=1)
        low, high = np.percentile(means, [2.5, 97.5])
        return Interval(float(shares.mean()), float(low), float(high))

    def interval(self, shares: Floats) -> Interval:
        """Resample the items. The interval is at least as wide as shuffled labels make it.

        Resampling treats items as independent, and mutual neighbours are not.
        """
        found, margin = self._resampled(shares), self._chance_margin
        low, high = min(found.low, found.value - margin), max(found.high, found.value + margin)
        return Interval(found.value, max(low, 0), min(high, 1))

    def difference(self, shares: Floats, others: Floats) -> Interval:
        """How far one score is above another, with the items resampled in pairs."""
        return self._resampled(shares - others)


@dataclass(frozen=True)
class Standings:
    """The candidates in `order`: the one to use, then the others from the highest score down.

    The arrays are by candidate, not in that order. `shares` are those behind each reported score.
    """

    order: list[int]
    shares: list[Floats]
    tied: np.ndarray
    beats_chance: bool


def standings(contest: Contest, recommend: Rule) -> Standings:
    """Rank the candidates. None is reported above the cross-validated score of the highest.

    If the recommended one is another, it is not reported above that of its own rule either.
    """
    ceiling = contest.cross_validated(highest)
    beats_chance = contest.interval(ceiling).low > contest.chance
    tied = contest.tied | (not beats_chance)
    first = recommend(contest.scores, tied)
    shares = [min(own, ceiling, key=np.mean) for own in contest.shares]
    if first != highest(contest.scores, tied):
        shares[first] = min(shares[first], contest.cross_validated(recommend), key=np.mean)
    others = [int(at) for at in np.argsort(-contest.scores, kind="stable") if at != first]
    return Standings([first, *others], shares, tied, beats_chance)
