"""Items ranked by how close they lie to their layer's mean vector."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Floats


def cosines_with_mean(matrix: Floats) -> Floats:
    """The cosine between each row of one layer's (items, width) and the mean row."""
    rows = matrix.astype(np.float64)
    mean = rows.mean(axis=0)
    lengths = np.linalg.norm(rows, axis=1) * np.linalg.norm(mean)
    # Summed row by row, so that equal rows give equal cosines and tie exactly.
    return np.asarray((rows * mean).sum(axis=1) / np.where(lengths > 0, lengths, 1))


def rank_items(vectors: Iterable[Floats]) -> Floats:
    """Rank the items in each layer, from 1 for the closest. Ties share their average rank."""
    from scipy.stats import rankdata

    cosines = np.stack([cosines_with_mean(matrix) for matrix in vectors])
    return rankdata(-cosines, axis=1)


def spearman(item_ranks: Floats) -> Floats:
    """Spearman's rho between every two layers; NaN for a layer in which every item ties."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(np.corrcoef(item_ranks))


def spearman_noise(items: int) -> float:
    """The distance from zero within which rho lies for 95% of unrelated rankings."""
    return min(1.0, 1.96 / float(np.sqrt(items - 1)))
