"""Linear maps of embeddings that are fitted in closed form. Vectors are (rows, width)."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from .standardising import LinearMap

FEWEST_DIMENSIONS = 8
"""With two classes, the discriminant has one dimension, in which a cosine is only a sign."""


def _axes(covariance: Floats) -> tuple[Floats, Floats]:
    """Variances and their directions, the largest first."""
    variances, directions = np.linalg.eigh(covariance)
    return variances[::-1].clip(0), directions[:, ::-1]


def _whitening(variances: Floats, directions: Floats, shrinkage: float) -> Floats:
    """Whiten by a covariance that is shrunk toward its mean variance."""
    shrunk = (1 - shrinkage) * variances + shrinkage * variances.mean()
    return directions / np.sqrt(shrunk.clip(1e-12))


def principal_components(vectors: Floats) -> LinearMap:
    centred = vectors - (centre := vectors.mean(axis=0))
    return LinearMap(centre, _axes(centred.T @ centred)[1])


def discriminants(
    vectors: Floats, members: np.ndarray, shrinkages: Sequence[float]
) -> list[LinearMap]:
    """Regularised linear discriminant analysis, for each shrinkage. `members` is (rows, classes).

    It whitens by the covariance within the classes, and keeps the directions that their means
    span. If those are few, it adds others, which together weigh no more than one of them.
    """
    spanned = min(members.shape[1] - 1, vectors.shape[1])
    width = min(max(spanned, FEWEST_DIMENSIONS), vectors.shape[1])
    members = members.astype(vectors.dtype)
    sizes, weights = members.sum(axis=0)[:, None], members.sum(axis=1, keepdims=True)
    centred = vectors - (centre := vectors.mean(axis=0))
    means = members.T @ centred / np.sqrt(sizes.clip(1))  # Each weighs as much as its class.
    spread = centred * np.sqrt(weights)
    variances, directions = _axes((spread.T @ spread - means.T @ means) / weights.sum())
    scales = np.where(np.arange(width) < spanned, 1, max(1, width - spanned) ** -0.5)
    maps = []
    for shrinkage in shrinkages:
        whitening = _whitening(variances, directions, shrinkage)
        between = np.linalg.svd(means @ whitening, full_matrices=False)[2][:spanned].T
        # The directions that vary most come first among those that were whitened.
        basis = np.linalg.qr(np.hstack([between, np.eye(len(between), width)]))[0][:, :width]
        maps.append(LinearMap(centre, (whitening @ basis * scales).astype(vectors.dtype)))
    return maps


def whitened_by(
    differences: Floats, vectors: Floats, shrinkages: Sequence[float]
) -> list[LinearMap]:
    """For each shrinkage, play down the directions in which texts that belong together differ."""
    axes = _axes(differences.T @ differences / max(len(differences), 1))
    return [LinearMap(vectors.mean(axis=0), _whitening(*axes, one)) for one in shrinkages]
