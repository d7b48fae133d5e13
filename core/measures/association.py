"""How far a matrix of attention agrees with a table of counts. The diagonal is always left out."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Integers

Table = Floats | Integers
MEASURES = {"pearson": "Pearson r", "residual": "Residual r", "rank": "Rank correlation"}


def symmetric(directed: Floats) -> Floats:
    return np.asarray((directed + directed.T) / 2)


def without_diagonal(table: Table) -> Floats:
    return np.where(np.eye(len(table), dtype=bool), 0.0, table.astype(np.float64))


def pair_mask(size: int, directed: bool) -> np.ndarray:
    """The cells to compare: those above the diagonal, or all those off it."""
    return ~np.eye(size, dtype=bool) if directed else ~np.tri(size, dtype=bool)


def pearson(one: Floats, other: Floats) -> float:
    """Pearson's r; NaN if either side does not vary."""
    if len(one) < 2 or np.ptp(one) == 0 or np.ptp(other) == 0:
        return np.nan
    one, other = one - one.mean(), other - other.mean()
    return float(np.clip(one @ other / np.sqrt((one @ one) * (other @ other)), -1, 1))


def expected(table: Floats) -> Floats:
    """The table with the same margins and empty diagonal, if words paired up independently.

    The usual product of margins would put mass on the diagonal, and leave a trace of frequency in
    the residuals of the commonest words. So the row and column factors are fitted in turn.
    """
    row_sums, column_sums = table.sum(axis=1), table.sum(axis=0)
    rows, columns = np.ones(len(table)), column_sums
    for _ in range(1000):
        previous = rows
        rows = row_sums / np.maximum(columns.sum() - columns, 1e-300)
        columns = column_sums / np.maximum(rows.sum() - rows, 1e-300)
        if np.allclose(rows, previous, rtol=1e-12, atol=0):
            break
    return without_diagonal(np.outer(rows, columns))


def residuals(table: Table) -> Floats:
    """(observed - expected) / sqrt(expected): what is left once word frequency is removed."""
    observed = without_diagonal(table)
    fitted = expected(observed)
    left = np.where(np.isclose(observed, fitted, rtol=1e-8, atol=0), 0, observed - fitted)
    return np.asarray(left / np.sqrt(np.where(fitted > 0, fitted, 1)))


def _ranks(values: Floats) -> Floats:
    _, places, ties = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(ties) - (ties - 1) / 2)[places])


def values_for(measure: str, directed: bool) -> Callable[[Table], Floats]:
    """Return a function from a table to the values whose Pearson r is this measure."""

    def pair_values(table: Table) -> Floats:
        values = residuals(table) if measure == "residual" else table.astype(np.float64)
        chosen = values[pair_mask(len(table), directed)]
        return _ranks(chosen) if measure == "rank" else chosen

    return pair_values
