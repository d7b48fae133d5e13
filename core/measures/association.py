"""How far a matrix of attention agrees with a table of counts. The diagonal is always left out."""

from collections.abc import Callable, Sequence

import numpy as np

from ..arrays import Floats, Integers

Table = Floats | Integers
MEASURES = {"pearson": "Pearson r", "residual": "Residual r", "rank": "Rank correlation"}


def symmetric(directed: Floats) -> Floats:
    return np.asarray((directed + directed.T) / 2)


def without_diagonal(table: Table) -> Floats:
    copy = table.astype(np.float64)
    np.fill_diagonal(copy, 0)
    return copy


def pair_mask(size: int, directed: bool) -> np.ndarray:
    """The cells to compare: those above the diagonal, or all those off it."""
    return ~np.eye(size, dtype=bool) if directed else ~np.tri(size, dtype=bool)


def pearson(one: Floats, other: Floats) -> float:
    return float(correlations([one], [other])[0, 0])


def correlations(ones: Sequence[Floats], others: Sequence[Floats]) -> Floats:
    """Pearson's r of each of `ones` (rows) with each of `others`; NaN if one does not vary."""
    if len(ones[0]) < 2:
        return np.full((len(ones), len(others)), np.nan)
    values = np.array([*ones, *others], dtype=np.float64)
    varies = np.ptp(values, axis=1) > 0
    values -= values.mean(axis=1, keepdims=True)
    lengths = np.where(varies, np.sqrt(np.einsum("ij,ij->i", values, values)), np.nan)
    products = np.einsum("ik,jk->ij", values[: len(ones)], values[len(ones) :])
    return (products / np.outer(lengths[: len(ones)], lengths[len(ones) :])).clip(-1, 1)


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
    left = observed - fitted
    left[np.abs(left) <= 1e-8 * fitted] = 0
    return np.asarray(left / np.sqrt(np.where(fitted > 0, fitted, 1)))


def _ranks(values: Table) -> Floats:
    if values.dtype.kind in "iu" and values.max(initial=0) < 4 * len(values):
        ties = np.bincount(values.astype(int))  # Small counts need no sorting.
        return (np.cumsum(ties) - (ties - 1) / 2).take(values.astype(int))
    _, places, ties = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(ties) - (ties - 1) / 2)[places])


def values_for(measure: str, directed: bool) -> Callable[[Table], Floats]:
    """Return a function from a table to the values whose Pearson r is this measure."""

    def pair_values(table: Table) -> Floats:
        values = residuals(table) if measure == "residual" else table
        chosen = values[pair_mask(len(table), directed)]
        return _ranks(chosen) if measure == "rank" else chosen.astype(np.float64)

    return pair_values
