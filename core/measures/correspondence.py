"""Correspondence analysis, its outliers, and the agreement between two maps."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from ..arrays import Floats
from .association import Table, without_diagonal

AXES, SCREE_AXES = 5, 12
OUTLIER_DISTANCE, MAX_OUTLIERS = 6, 12


@dataclass(frozen=True)
class Analysis:
    """The analysis of a table's non-empty `rows`. An axis that the table lacks is all zeros.

    `coordinates` (principal), `contributions` and `cos2` are (rows, axes).
    """

    rows: list[int]
    coordinates: Floats
    contributions: Floats
    cos2: Floats
    eigenvalues: Floats
    shares: Floats


def analyse(table: Table) -> Analysis:
    """Run a correspondence analysis. On each axis, the row that contributes most is positive."""
    return _analysed(table.astype(np.float64).tobytes(), len(table))


# A screen draws three tables, and few of its widgets change all three.
@lru_cache(maxsize=12)
def _analysed(content: bytes, height: int) -> Analysis:
    import prince

    table = np.frombuffer(content).reshape(height, -1 if height else 0)
    rows, columns = np.flatnonzero(table.sum(axis=1)), np.flatnonzero(table.sum(axis=0))
    frame = pd.DataFrame(table[np.ix_(rows, columns)].astype(float))
    coordinates, contributions, cos2 = np.zeros((3, len(rows), SCREE_AXES))
    eigenvalues, shares = np.zeros((2, SCREE_AXES))
    if (axes := min(SCREE_AXES, len(rows) - 1, len(columns) - 1)) > 0:
        with np.errstate(invalid="ignore", divide="ignore"):
            fit = prince.CA(n_components=axes, engine="scipy", check_input=False).fit(frame)
            real = int((fit.eigenvalues_ > 1e-12).sum())
            eigenvalues[:real] = fit.eigenvalues_[:real]
            shares[:real] = eigenvalues[:real] / fit.total_inertia_
            scaled = fit.svd_.U * fit.svd_.s / np.sqrt(fit.row_masses_.to_numpy())[:, None]
            coordinates[:, :real] = scaled[:, :real]
            contributions[:, :real] = fit.row_contributions_.iloc[:, :real]
            # prince's own coordinates and cos2 go through pandas, and take as long as the SVD.
            profiles, mean = frame.to_numpy(), fit.col_masses_.to_numpy()
            profiles = profiles / profiles.sum(axis=1, keepdims=True)
            squares = (np.square(profiles - mean) / mean).sum(axis=1, keepdims=True)
            cos2[:] = np.square(coordinates) / np.where(squares > 0, squares, np.inf)
        leaders = coordinates[contributions.round(9).argmax(axis=0), np.arange(SCREE_AXES)]
        coordinates *= np.where(leaders < 0, -1, 1)
    return Analysis(rows.tolist(), coordinates, contributions, cos2, eigenvalues, shares)


def column_coordinates(table: Table, analysis: Analysis) -> Floats:
    """The columns' principal coordinates: each is the mean of its rows', stretched on each axis."""
    profiles = table[analysis.rows] / table.sum(axis=0).clip(1e-300)
    roots = np.sqrt(analysis.eigenvalues)
    return profiles.T @ analysis.coordinates / np.where(roots > 0, roots, np.inf)


def far_rows(table: Floats) -> dict[int, float]:
    """Find the outlying rows of a symmetric table by eigenvectors, far quicker than `analyse`."""
    if len(rows := np.flatnonzero(table.sum(axis=1))) < 2:
        return {}
    shares = table[np.ix_(rows, rows)] / table.sum()
    roots = np.sqrt(shares.sum(axis=1))
    values, axes = np.linalg.eigh(shares / np.outer(roots, roots) - np.outer(roots, roots))
    first = [at for at in np.argsort(-np.abs(values))[:2] if values[at] ** 2 > 1e-12]
    distances = np.abs(axes[:, first]).max(axis=1, initial=0) / roots
    return {int(row): d for row, d in zip(rows, distances, strict=True) if d > OUTLIER_DISTANCE}


def outliers(tables: Sequence[Table]) -> list[int]:
    """Find rows over six standard deviations out along axis 1 or 2 of any symmetric table's map.

    Removing some redraws the maps, so the rule is applied again until it finds no more.
    """
    kept = list(range(len(tables[0])))
    removed: list[int] = []
    while len(removed) < MAX_OUTLIERS:
        maps = (far_rows(without_diagonal(table[np.ix_(kept, kept)])) for table in tables)
        if not (far := next(filter(None, maps), {})):
            break
        removed += [kept[row] for row in sorted(far, key=far.__getitem__, reverse=True)]
        kept = [row for row in kept if row not in removed]
    return removed[:MAX_OUTLIERS]


def procrustes(reference: Floats, other: Floats) -> tuple[Floats, float]:
    """The rotation or reflection that best fits `other` to `reference`, and how well it does.

    The fit is the Procrustes correlation: 1 for the same shape at any size, NaN for a single point.
    """
    one, two = (points - points.mean(axis=0) for points in (reference, other))
    left, singular, right = np.linalg.svd(two.T @ one)
    size = np.linalg.norm(one) * np.linalg.norm(two)
    return left @ right, float(singular.sum() / size) if size > 0 else np.nan
