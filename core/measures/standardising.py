"""Rescaling a layer's vectors, so that no few items, dimensions or traits decide a measure."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats

_MIN_SPREAD = 1e-6
"""A dimension that varies less than this, relative to the typical value, holds only rounding."""


def unit_length(matrix: Floats) -> Floats:
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    return matrix / np.where(lengths > 0, lengths, 1)


def standardised(matrix: Floats) -> Floats:
    """Give each dimension mean 0 and variance 1. A nearly constant one becomes all zeros."""
    centred = matrix - matrix.mean(axis=0, dtype=np.float64)
    spread = centred.std(axis=0)
    varies = spread > _MIN_SPREAD * np.sqrt(np.square(matrix).mean(dtype=np.float64))
    return centred / np.where(varies, spread, np.inf)


def regress_out(matrix: Floats, traits: Sequence[np.ndarray]) -> Floats:
    """What is left of each dimension after a linear regression on the items' traits."""
    design = np.column_stack([np.ones(len(matrix)), *traits])
    return matrix - design @ np.linalg.lstsq(design, matrix)[0]
