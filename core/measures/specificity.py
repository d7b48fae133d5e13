"""Lafon's specificity: how surprising a word's count in a part of a corpus is."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats

NOTABLE = 2
"""Below this, a specificity is usually called banal: the probability is over 1 in 100."""
_TERMS_AT_ONCE = 16


def specificity(count: ArrayLike, frequency: ArrayLike, size: ArrayLike, total: int) -> Floats:
    """Score a word that has `count` of its `frequency` uses in a part of `size` of `total` tokens.

    An over-used word gets -log10 of the hypergeometric probability of at least that count, and an
    under-used one +log10 of the probability of at most that count. The arguments broadcast.
    """
    k, uses, drawn = np.broadcast_arrays(*(np.asarray(n, float) for n in (count, frequency, size)))
    is_over = k * total >= uses * drawn
    # At most k in the part is at least all the others in the rest of the corpus.
    k, drawn = np.where(is_over, k, uses - k), np.where(is_over, drawn, total - drawn)
    tail = _log_upper_tail(k.ravel(), uses.ravel(), drawn.ravel(), total).reshape(k.shape)
    return np.where(is_over, -1, 1) * np.minimum(tail, 0) / np.log(10) + 0.0


def _log_choose(n: ArrayLike, k: ArrayLike) -> Floats:
    from scipy.special import gammaln

    return gammaln(np.add(n, 1)) - gammaln(np.add(k, 1)) - gammaln(np.subtract(n, k) + 1)


def _log_upper_tail(k: Floats, uses: Floats, drawn: Floats, total: int) -> Floats:
    """The logarithm of P(X >= k), for k at or above the mean, where the terms shrink quickly.

    SciPy's `hypergeom.logsf` gives the same, but sums every term, for one word at a time.
    """
    first = _log_choose(uses, k) + _log_choose(total - uses, drawn - k) - _log_choose(total, drawn)
    sums, term = np.ones((2, len(k)))  # As multiples of the first term.
    going, steps = np.arange(len(k)), np.arange(_TERMS_AT_ONCE)
    while len(going):
        j, f, n = k[going, None] + steps, uses[going, None], drawn[going, None]
        ratios = (f - j).clip(0) * (n - j).clip(0) / ((j + 1) * (total - f - n + j + 1))
        terms = term[going, None] * ratios.cumprod(axis=1)
        sums[going] += terms.sum(axis=1)
        term[going] = terms[:, -1]
        going, steps = going[terms[:, -1] > 1e-14 * sums[going]], steps + _TERMS_AT_ONCE
    return first + np.log(sums)
