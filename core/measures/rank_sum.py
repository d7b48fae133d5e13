"""Wilcoxon's rank-sum test of each word's relative frequency, across documents.

Most documents lack most words, and tie at zero. The usual normal approximation then fails: a word
that two documents hold, both in a small part, gets a p-value many powers of ten too low. So the
number of a part's documents that hold the word has its exact, hypergeometric law, and only the sum
of their ranks is taken to be normal. For a word that every document holds, that is the test of
`scipy.stats.mannwhitneyu`, which needs a dense table.
"""

from dataclasses import dataclass
from math import comb
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from .partitions import LEVEL

if TYPE_CHECKING:
    from scipy.sparse import coo_array

FEWEST_DOCUMENTS = 2


@dataclass(frozen=True)
class RankSums:
    """Arrays of (parts, words). `p` is two-sided, and NaN where there is no test.

    `q` is `p` adjusted by Benjamini and Hochberg, over all words and parts together. `direction` is
    1 where the part's documents rank higher and -1 where the others do, if two or more documents of
    that side hold the word. Otherwise it is 0.
    """

    p: Floats
    q: Floats
    direction: Integers


def can_test(own: int, others: int) -> bool:
    """Whether so many documents, against so many others, could give a p-value within the level."""
    fewer = min(own, others)
    return fewer >= FEWEST_DOCUMENTS and 2 / comb(own + others, min(fewer, 4)) <= LEVEL


def rank_sums(rates: "coo_array", parts: Integers, part_count: int) -> RankSums:
    """Test each part against the rest. `rates` is (documents, words), with no stored zero."""
    from scipy.stats import false_discovery_control

    (documents, words), word = rates.shape, rates.col
    holders = np.bincount(word, minlength=words)
    ranks = pd.Series(rates.data).groupby(word).rank().to_numpy()  # Among the word's holders.
    variances = np.bincount(word, np.square(ranks - (holders[word] + 1) / 2), words)
    variances = variances / holders.clip(1)
    # Counting from the tied rank of the documents that lack the word, these have a rank of 0.
    ranks = ranks + (documents - holders[word] - 1) / 2
    cells, shape = parts[rates.row] * words + word, (part_count, words)
    sums = np.bincount(cells, ranks, part_count * words).reshape(shape)
    held = np.bincount(cells, minlength=part_count * words).reshape(shape)

    p, direction = np.full(shape, np.nan), np.zeros(shape, np.int8)
    tested = np.flatnonzero(holders >= FEWEST_DOCUMENTS)
    for part, size in enumerate(np.bincount(parts, minlength=part_count).tolist()):
        if not (can_test(size, documents - size) and len(tested)):
            continue
        excess = sums[part] - size * holders / 2
        direction[part, (excess > 0) & (held[part] >= FEWEST_DOCUMENTS)] = 1
        direction[part, (excess < 0) & (holders - held[part] >= FEWEST_DOCUMENTS)] = -1
        if part == 1 and part_count == 2:  # The same test, which rounding must not tell apart.
            p[1] = p[0]
        else:
            of_words = (sums[part, tested], holders[tested], variances[tested])
            p[part, tested] = _p_values(*of_words, size, documents)
    q, has_p = p.copy(), ~np.isnan(p)
    q[has_p] = false_discovery_control(p[has_p])
    return RankSums(p, q, direction)


def _p_values(
    sums: Floats, holders: Integers, variances: Floats, size: int, documents: int
) -> Floats:
    """Twice the smaller tail of each word's rank sum, in a part of `size` of the `documents`."""
    from scipy.special import gammaln, ndtr

    log_factorial = gammaln(np.arange(documents + 1) + 1)

    def log_choose(n: Integers | int, k: Integers | int) -> Floats:
        return log_factorial[n] - log_factorial[k] - log_factorial[n - k]

    # One term for each word, and each number k of its m holders that the part could have.
    fewest = (holders + size - documents).clip(0)
    terms = np.minimum(holders, size) - fewest + 1
    word = np.repeat(np.arange(len(holders)), terms)
    k, m = np.arange(len(word)) - (terms.cumsum() - terms - fewest)[word], holders[word]
    chance = np.exp(
        log_choose(m, k) + log_choose(documents - m, size - k) - log_choose(documents, size)
    )
    excess = sums[word] - k * documents / 2
    spread = np.sqrt(variances[word] * k * (m - k) / (m - 1)).clip(1e-9)
    tails = [np.bincount(word, chance * ndtr((0.5 + side * excess) / spread)) for side in (1, -1)]
    return (2 * np.minimum(*tails)).clip(max=1)
