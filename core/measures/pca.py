"""Each layer's principal components, oriented like the layer before."""

import numpy as np

from ..arrays import Arrays, Floats

AXES = 4


def principal_components(table: Floats, standardise: bool) -> tuple[Floats, Floats, Floats]:
    """Word coordinates (words, axes), dimension correlations (width, axes), variance shares.

    An axis that the table does not have is all zeros.
    """
    centred = table - table.mean(axis=0, dtype=np.float64)
    spread = centred.std(axis=0)
    scores = centred / np.where(spread > 0, spread, 1)
    analysed = scores if standardise else centred
    left, singular, _ = np.linalg.svd(analysed, full_matrices=False)
    real = min(AXES, int((singular > singular[0] * 1e-6).sum()))
    unit, lengths = np.zeros((len(table), AXES)), np.zeros(AXES)
    unit[:, :real], lengths[:real] = left[:, :real], singular[:real]
    correlations = scores.T @ unit / np.sqrt(len(table))
    return unit * lengths, correlations, lengths**2 / (np.square(singular).sum() or 1)


def orientation(coordinates: Floats, previous: Floats | None) -> Floats:
    """A sign for each axis: to agree with the previous layer, else with the farthest word."""
    farthest = coordinates[np.abs(coordinates).argmax(axis=0), np.arange(AXES)]
    agreement = np.zeros(AXES) if previous is None else (coordinates * previous).sum(axis=0)
    return np.where(np.where(agreement != 0, agreement, farthest) < 0, -1.0, 1.0)


def projections(vectors: Floats, standardise: bool) -> Arrays:
    """`coordinates`, `correlations` and `explained`, each with a first axis of layers."""
    parts = []
    previous = None
    for table in vectors:
        coordinates, correlations, explained = principal_components(table, standardise)
        signs = orientation(coordinates, previous)
        previous = coordinates * signs
        parts.append((previous, correlations * signs, explained))
    names = ("coordinates", "correlations", "explained")
    return {name: np.array([p[at] for p in parts], np.float32) for at, name in enumerate(names)}


def top_dimensions(correlations: Floats, axes: tuple[int, int], count: int = 20) -> list[int]:
    """The dimensions best shown on two axes (highest cos2), the best first."""
    cos2 = np.square(correlations[:, list(axes)]).sum(axis=1)
    return [int(dimension) for dimension in np.argsort(-cos2, kind="stable")[:count]]
