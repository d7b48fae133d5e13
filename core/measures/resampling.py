"""Drawing resamples of the items, as weights that every layer shares."""

import numpy as np

from ..arrays import Floats, Integers

RESAMPLES = 200


def resampling_weights(items: int, seed: int) -> Floats:
    """Draw bootstrap resamples, as (resamples, items) counts of how often each item is drawn."""
    generator = np.random.default_rng(seed)
    return generator.multinomial(items, np.full(items, 1 / items), RESAMPLES).astype(np.float64)


def ratio_interval(totals: Floats, counts: Integers, seed: int) -> tuple[float, float, float]:
    """The sum of some items' `totals` over that of their `counts`, and its 95% interval."""
    weights = resampling_weights(len(totals), seed)
    low, high = np.percentile(weights @ totals / (weights @ counts), [2.5, 97.5])
    return float(totals.sum() / counts.sum()), float(low), float(high)


def random_halves(items: int, seed: int) -> Floats:
    """Draw halves of the items, as (resamples, items) of 0 or 1.

    They vary as much as bootstrap resamples do, but hold no item twice.
    """
    halves = np.tile(np.arange(items) < (items + 1) // 2, (RESAMPLES, 1))
    return np.random.default_rng(seed).permuted(halves, axis=1).astype(np.float64)
