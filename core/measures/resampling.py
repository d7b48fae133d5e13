"""Drawing resamples of the items, as weights that every layer shares."""

import numpy as np

from ..arrays import Floats

RESAMPLES = 200


def resampling_weights(items: int, seed: int, resamples: int = RESAMPLES) -> Floats:
    """Draw bootstrap resamples, as (resamples, items) counts of how often each item is drawn."""
    generator = np.random.default_rng(seed)
    return generator.multinomial(items, np.full(items, 1 / items), resamples).astype(np.float64)


def random_halves(items: int, seed: int) -> Floats:
    """Draw halves of the items, as (resamples, items) of 0 or 1.

    They vary as much as bootstrap resamples do, but hold no item twice.
    """
    halves = np.tile(np.arange(items) < (items + 1) // 2, (RESAMPLES, 1))
    return np.random.default_rng(seed).permuted(halves, axis=1).astype(np.float64)
