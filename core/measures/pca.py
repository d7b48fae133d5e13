"""Each layer's principal components, with signs that agree from layer to layer."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Arrays, Floats

AXES = 4


def principal_components(matrix: Floats, standardise: bool) -> tuple[Floats, Floats, Floats]:
    """Item coordinates (items, axes), dimension correlations (width, axes), variance shares.

    An axis that the matrix does not have is all zeros.
    """
    centred = matrix - matrix.mean(axis=0, dtype=np.float64)
    spread = centred.std(axis=0)
    z_scores = centred / np.where(spread > 0, spread, 1)
    analysed = z_scores if standardise else centred
    left, singular, _ = np.linalg.svd(analysed, full_matrices=False)
    rank = min(AXES, int((singular > singular[0] * 1e-6).sum()))
    unit, lengths = np.zeros((len(matrix), AXES)), np.zeros(AXES)
    unit[:, :rank], lengths[:rank] = left[:, :rank], singular[:rank]
    correlations = z_scores.T @ unit / np.sqrt(len(matrix))
    return unit * lengths, correlations, lengths**2 / (np.square(singular).sum() or 1)


def orientation(coordinates: Floats, previous: Floats | None) -> Floats:
    """Choose each axis's sign to agree with the previous layer, or else its farthest item."""
    farthest = coordinates[np.abs(coordinates).argmax(axis=0), np.arange(AXES)]
    agreement = np.zeros(AXES) if previous is None else (coordinates * previous).sum(axis=0)
    return np.where(np.where(agreement != 0, agreement, farthest) < 0, -1.0, 1.0)


def projections(vectors: Floats | Sequence[Floats], standardise: bool) -> Arrays:
    """`coordinates`, `correlations` and `explained`, each with a first axis of layers."""
    parts = []
    previous = None
    for matrix in vectors:
        coordinates, correlations, explained = principal_components(matrix, standardise)
        signs = orientation(coordinates, previous)
        previous = coordinates * signs
        parts.append((previous, correlations * signs, explained))
    names = ("coordinates", "correlations", "explained")
    return {name: np.array([p[at] for p in parts], np.float32) for at, name in enumerate(names)}


def top_dimensions(correlations: Floats, axes: tuple[int, int], count: int = 20) -> list[int]:
    """The dimensions best shown on two axes (highest cos2), the best first."""
    cos2 = np.square(correlations[:, list(axes)]).sum(axis=1)
    return [int(dimension) for dimension in np.argsort(-cos2, kind="stable")[:count]]
