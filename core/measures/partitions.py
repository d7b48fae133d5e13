"""Differences between the parts of a corpus, beside those that shuffling its documents gives.

A document's words are not independent: a name fills one play and no other. So the baseline deals
whole documents to the parts at random, each part keeping its number of documents.
"""

from dataclasses import dataclass
from functools import cached_property
from math import lgamma, log

import numpy as np

from ..arrays import Floats, Integers

SHUFFLES = 199
LEVEL = 0.05
_WORDS_AT_ONCE = 25


@dataclass(frozen=True)
class Difference:
    """How far some parts differ, as a multiple of the shuffles' mean, and its p-value."""

    ratio: float
    p: float


@dataclass(frozen=True)
class PartnerDifferences:
    """For each word, the `ratios` and `p` of a `Difference` between its partners in the parts.

    `squares` is (words, partners): the sum, over documents, of each residual's square.
    """

    ratios: Floats
    p: Floats
    squares: Floats


def p_value(p: float) -> str:
    """Write a p-value. The shuffles cannot show one below 1 in 200."""
    return f"p ≤ {p:g}" if p <= 1 / (SHUFFLES + 1) else f"p = {p:.2g}"


def inertia(table: Floats) -> float:
    """Chi-squared over the total: 0 if every row has the same profile."""
    expected = np.outer(table.sum(axis=1), table.sum(axis=0))
    return float((np.square(table)[expected > 0] / expected[expected > 0]).sum() - table.any())


def _p_values(observed: Floats, shuffled: Floats) -> Floats:
    """`shuffled` has a row for each shuffle. One that ties, but for rounding, counts against."""
    return (1 + (shuffled >= observed * (1 - 1e-5) - 1e-12).sum(axis=0)) / (1 + SHUFFLES)


@dataclass(frozen=True, eq=False)
class Partition:
    """`parts` has each document's part, numbered from 0. Tables have a row for each document.

    Give the `part_count` if the last parts may have no document.
    """

    parts: Integers
    part_count: int = 0

    @cached_property
    def counts(self) -> Integers:
        """Each part's number of documents."""
        return np.bincount(self.parts, minlength=self.part_count)

    @cached_property
    def shuffles(self) -> Integers:
        generator = np.random.default_rng(0)
        return np.array([generator.permutation(self.parts) for _ in range(SHUFFLES)])

    @property
    def can_test(self) -> bool:
        """Whether there are enough ways to divide the documents for any one of them to be rare."""
        # Two parts of one size that swap all their documents are the same division.
        repeats = [*self.counts, *np.bincount(self.counts)[1:]]
        ways = lgamma(len(self.parts) + 1) - sum(lgamma(count + 1) for count in repeats)
        return ways > log(1 / LEVEL)

    def totals(self, table: np.ndarray, parts: Integers | None = None) -> Floats:
        """Sum a table's rows by part: by the real parts, or by those of a shuffle."""
        members = np.arange(len(self.counts))[:, None] == (self.parts if parts is None else parts)
        return np.tensordot(members.astype(np.result_type(table, np.float32)), table, 1)

    def difference(self, table: Integers) -> Difference:
        """Test the inertia of the parts × columns table."""
        rows = table.astype(float)
        observed = inertia(self.totals(rows))
        shuffled = np.array([inertia(self.totals(rows, parts)) for parts in self.shuffles])
        ratio = observed / shuffled.mean() if shuffled.mean() > 1e-12 else 1.0
        return Difference(ratio, float(_p_values(np.array(observed), shuffled)))

    @property
    def variance_factors(self) -> Floats:
        """Over all shuffles, a part's sum of residuals has this times their squares as variance."""
        documents = len(self.parts)
        return self.counts * (documents - self.counts) / max(1, documents * (documents - 1))

    def partner_differences(self, tables: Floats) -> PartnerDifferences:
        """Test each word's partners, from each document's (words, partners) table.

        A residual is a document's value for a pair, less what the pair's share of the word's whole
        row predicts there. A word's statistic is the mean square of its standardised sums of
        residuals, over parts and partners, so its mean over all shuffles is exactly 1.
        """
        divisions = np.vstack([self.parts, self.shuffles])
        factors = self.variance_factors * np.count_nonzero(self.counts)
        weights = (1 / np.where(factors > 0, factors, np.inf)).astype(np.float32)
        # The square of a part's sum is a sum over the pairs of its documents.
        together = (divisions[:, :, None] == divisions[:, None]) * weights[divisions][:, None]
        scores, squares = [], []
        for first in range(0, tables.shape[1], _WORDS_AT_ONCE):
            rows = tables[:, first : first + _WORDS_AT_ONCE].transpose(1, 0, 2).astype(float)
            own = rows.sum(axis=2, keepdims=True)  # (words, documents, 1)
            shares = rows.sum(axis=1, keepdims=True) / own.sum(axis=1, keepdims=True).clip(1e-300)
            residuals = np.where(np.isclose(rows, shares * own, 1e-5, 0), 0, rows - shares * own)
            squares.append(np.square(residuals).sum(axis=1))
            scale = np.sqrt(squares[-1] * (squares[-1] > 0).sum(axis=1, keepdims=True))
            scaled = (residuals / np.where(scale > 0, scale, 1)[:, None]).astype(np.float32)
            products = (scaled @ scaled.transpose(0, 2, 1)).reshape(len(rows), len(self.parts) ** 2)
            scores.append(together.reshape(len(divisions), len(self.parts) ** 2) @ products.T)
        observed, *shuffled = np.hstack(scores)
        return PartnerDifferences(
            observed, _p_values(observed, np.array(shuffled)), np.vstack(squares)
        )
