"""Normalised mutual information, for many weightings of the items at once.

scikit-learn scores one pair of labellings a call, which is too slow for resampling, and too slow
to import for a screen that only compares models.
"""

import numpy as np

from ..arrays import Floats, Integers


def _entropy(codes: Integers, weights: Floats) -> Floats:
    order = np.argsort(codes, kind="stable")
    _, starts = np.unique(codes[order], return_index=True)
    counts = np.add.reduceat(weights[:, order], starts, axis=1)
    shares = counts / counts.sum(axis=1, keepdims=True)
    return np.asarray(-(shares * np.log(np.where(shares > 0, shares, 1))).sum(axis=1))


def weighted_nmi(one: Integers, other: Integers, weights: Floats) -> Floats:
    """Geometric NMI under each row of (weightings, items); 0 if either side has one class."""
    first, second = _entropy(one, weights), _entropy(other, weights)
    joint = _entropy(one.astype(np.int64) * (int(other.max()) + 1) + other, weights)
    scale = np.sqrt(np.abs(first * second))
    return np.asarray(np.clip((first + second - joint) / np.where(scale > 0, scale, np.inf), 0, 1))


def nmi(labels: Integers, clusters: Integers) -> Floats:
    """NMI with each labelling in (..., items). It grows with the number of classes by chance."""
    even = np.ones((1, len(labels)))
    rows = clusters.reshape(-1, len(labels))
    scores = [weighted_nmi(labels, row, even)[0] for row in rows]
    return np.reshape(scores, clusters.shape[:-1])
