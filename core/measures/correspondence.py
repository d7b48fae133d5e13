"""Correspondence analysis, its outliers, and the agreement between two maps."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from ..arrays import Floats
from .association import Table, without_diagonal
from .threads import one_blas_thread

AXES, SCREE_AXES = 5, 12
OUTLIER_DISTANCE, MAX_OUTLIERS = 6, 12
_SHUFFLES = 50
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Analysis:
    """The analysis of a table's non-empty `rows`. An axis that the table lacks is all zeros.

    `coordinates` (principal), `contributions` and `cos2` are (rows, axes). `column_coordinates`
    (principal too) has every column, with an empty one at the origin.
    """

    rows: list[int]
    coordinates: Floats
    contributions: Floats
    cos2: Floats
    eigenvalues: Floats
    shares: Floats
    column_coordinates: Floats

    def on_plane(self, axes: Sequence[int]) -> dict[str, Floats]:
        """Each row's `contribution` and `cos2` on these axes together."""
        plane = list(axes)
        inertias = self.eigenvalues[plane]
        return {
            "contribution": self.contributions[:, plane] @ inertias / (inertias.sum() or 1),
            "cos2": self.cos2[:, plane].sum(axis=1),
        }


def analyse(table: Table) -> Analysis:
    """Run a correspondence analysis. On each axis, the row that contributes most is positive."""
    return _analysed(table.astype(np.float64).tobytes(), len(table))


# A screen draws three tables, and few of its widgets change all three.
@lru_cache(maxsize=12)
def _analysed(content: bytes, height: int) -> Analysis:
    import prince

    table = np.frombuffer(content).reshape(height, -1 if height else 0)
    rows, columns = np.flatnonzero(table.sum(axis=1)), np.flatnonzero(table.sum(axis=0))
    coordinates, contributions, cos2 = np.zeros((3, len(rows), SCREE_AXES))
    column_coordinates = np.zeros((table.shape[1], SCREE_AXES))
    eigenvalues, shares = np.zeros((2, SCREE_AXES))
    if min(len(rows), len(columns)) > 1:
        counts = pd.DataFrame(table[np.ix_(rows, columns)])
        # Several threads gain little, and while a job holds a core they mostly wait for each other.
        with one_blas_thread(), np.errstate(divide="ignore", invalid="ignore"):
            fitted = prince.CA(SCREE_AXES, engine="scipy").fit(counts)  # The exact SVD.
            axes = int((fitted.eigenvalues_ > _ROUNDING).sum())
            eigenvalues[:axes] = fitted.eigenvalues_[:axes]
            shares[:axes] = eigenvalues[:axes] / fitted.total_inertia_
            contributions[:, :axes] = fitted.row_contributions_.iloc[:, :axes]
            cos2[:, :axes] = fitted.row_cosine_similarities(counts).iloc[:, :axes]
            coordinates[:, :axes] = fitted.row_coordinates(counts).iloc[:, :axes]
            column_coordinates[columns, :axes] = fitted.column_coordinates(counts).iloc[:, :axes]
        cos2[np.abs(coordinates) < _ROUNDING] = 0  # A row at the origin has no direction.
        leaders = coordinates[contributions.round(9).argmax(axis=0), np.arange(SCREE_AXES)]
        coordinates[:, leaders < 0] *= -1
        column_coordinates[:, leaders < 0] *= -1
    return Analysis(
        rows.tolist(), coordinates, contributions, cos2, eigenvalues, shares, column_coordinates
    )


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
    generator = np.random.default_rng(0)
    fits = [procrustes(generator.permutation(reference), other)[1] for _ in range(_SHUFFLES)]
    return float(np.mean(fits))
