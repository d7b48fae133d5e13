"""Words ranked by how close they lie to their layer's mean vector."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..arrays import Floats


def cosines_with_mean(table: Floats) -> Floats:
    """The cosine between each row of one layer's (words, width) and the mean row."""
    rows = table.astype(np.float64)
    mean = rows.mean(axis=0)
    lengths = np.linalg.norm(rows, axis=1) * np.linalg.norm(mean)
    # Summed row by row, so that equal rows give equal cosines and tie exactly.
    return np.asarray((rows * mean).sum(axis=1) / np.where(lengths > 0, lengths, 1))


def ranks(cosines: Floats) -> Floats:
    """(layers, words); rank 1 is the closest, and ties share their average."""
    return pd.DataFrame(cosines).rank(axis=1, ascending=False).to_numpy()


def of_layers(tables: Iterable[Floats]) -> Floats:
    return ranks(np.stack([cosines_with_mean(table) for table in tables]))


def spearman(word_ranks: Floats) -> Floats:
    """Rho between each two layers; NaN for a layer in which every word ties."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(np.corrcoef(word_ranks))


def spearman_noise(words: int) -> float:
    """95% of the rhos between unrelated rankings lie within this of zero."""
    return min(1.0, 1.96 / float(np.sqrt(words - 1)))
