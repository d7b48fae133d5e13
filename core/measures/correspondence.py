"""Correspondence analysis, its outliers, and the agreement between two maps."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..arrays import Floats
from .association import Table, without_diagonal
from .threads import one_blas_thread

AXES, SCREE_AXES = 5, 12
OUTLIER_DISTANCE, MAX_OUTLIERS = 6, 12
_SHUFFLES = 50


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
    table = np.frombuffer(content).reshape(height, -1 if height else 0)
    rows, columns = np.flatnonzero(table.sum(axis=1)), np.flatnonzero(table.sum(axis=0))
    coordinates, contributions, cos2 = np.zeros((3, len(rows), SCREE_AXES))
    eigenvalues, shares = np.zeros((2, SCREE_AXES))
    if min(len(rows), len(columns)) > 1:
        proportions = table.take(rows, 0).take(columns, 1) / table.sum()
        masses = proportions.sum(axis=1, keepdims=True)
        expected = masses * proportions.sum(axis=0)
        residuals = (proportions - expected) / np.sqrt(expected)
        inertias = np.square(residuals).sum(axis=1, keepdims=True)
        values, vectors = _first_axes(residuals)
        eigenvalues[: len(values)] = values
        shares[: len(values)] = values / inertias.sum()
        contributions[:, : len(values)] = np.square(vectors)
        coordinates[:, : len(values)] = vectors * np.sqrt(values / masses)
        cos2 = contributions * eigenvalues / np.where(inertias > 1e-24, inertias, np.inf)
        leaders = coordinates[contributions.round(9).argmax(axis=0), np.arange(SCREE_AXES)]
        coordinates *= np.where(leaders < 0, -1, 1)
    return Analysis(rows.tolist(), coordinates, contributions, cos2, eigenvalues, shares)


def _first_axes(residuals: Floats) -> tuple[Floats, Floats]:
    """The largest squared singular values above zero, and their left singular vectors.

    Finding only these, as eigenvectors of the cross-products, is far quicker than a whole SVD.
    """
    from scipy.linalg import blas, eigh

    size = residuals.shape[1]
    wanted = (max(0, size - SCREE_AXES), size - 1)
    # Several threads gain little, and while a job holds a core they mostly wait for each other.
    with one_blas_thread():
        values, right = eigh(blas.dsyrk(1, residuals.T), lower=False, subset_by_index=wanted)
        real = np.flatnonzero(values > 1e-12)[::-1]
        return values[real], blas.dgemm(1, residuals, right[:, real]) / np.sqrt(values[real])


def column_coordinates(table: Table, analysis: Analysis) -> Floats:
    """The columns' principal coordinates: each is the mean of its rows', stretched on each axis."""
    profiles = table[analysis.rows] / table.sum(axis=0).clip(1e-300)
    roots = np.sqrt(analysis.eigenvalues)
    return profiles.T @ analysis.coordinates / np.where(roots > 0, roots, np.inf)


def far_rows(table: Floats) -> dict[int, float]:
    """The outlying rows, with how many standard deviations out each lies on axis 1 or 2."""
    found = analyse(table)
    deviations = np.sqrt(found.eigenvalues[:2])
    standard = found.coordinates[:, :2] / np.where(deviations > 0, deviations, np.inf)
    distances = zip(found.rows, np.abs(standard).max(axis=1), strict=True)
    return {row: distance for row, distance in distances if distance > OUTLIER_DISTANCE}


def outliers(tables: Sequence[Table]) -> list[int]:
    """Find rows over six standard deviations out along axis 1 or 2 of any symmetric table's map.

    Removing some redraws the maps, so the rule is applied again until it finds no more.
    """
    kept = list(range(len(tables[0])))
    removed: list[int] = []
    while len(removed) < MAX_OUTLIERS:
        maps = (far_rows(without_diagonal(table.take(kept, 0).take(kept, 1))) for table in tables)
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


def procrustes_by_chance(reference: Floats, other: Floats) -> float:
    """The mean Procrustes correlation when the points of `reference` are shuffled."""
    one, two = (points - points.mean(axis=0) for points in (reference, other))
    generator = np.random.default_rng(0)
    shuffled = one[[generator.permutation(len(one)) for _ in range(_SHUFFLES)]]
    fits = np.linalg.norm(two.T @ shuffled, "nuc", axis=(1, 2))
    size = np.linalg.norm(one) * np.linalg.norm(two)
    return float(fits.mean() / size) if size > 0 else np.nan
