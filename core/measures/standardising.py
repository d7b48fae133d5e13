"""Rescaling a layer's vectors, so that no few items, dimensions or traits decide a measure."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats

_MIN_SPREAD = 1e-6
"""A dimension that varies less than this, relative to the typical value, holds only rounding."""


def unit_length(matrix: Floats) -> Floats:
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    return matrix / np.where(lengths > 0, lengths, 1)


@dataclass(frozen=True)
class LinearMap:
    """Takes away a `centre`, and multiplies by a `factor`: one for each dimension, or a matrix."""

    centre: Floats
    factor: Floats
    normalises: bool = True

    @classmethod
    def unchanged(cls, width: int, normalises: bool) -> "LinearMap":
        return cls(np.zeros(width, np.float32), np.ones(width, np.float32), normalises)

    @property
    def width(self) -> int:
        return self.factor.shape[-1]

    def first(self, width: int) -> "LinearMap":
        return LinearMap(self.centre, self.factor[:, :width])

    def as_weight_and_bias(self) -> tuple[Floats, Floats]:
        """As a linear layer has them."""
        matrix = np.diag(self.factor) if self.factor.ndim == 1 else self.factor
        return matrix.T, -self.centre @ matrix

    def __call__(self, matrix: Floats) -> Floats:
        centred = matrix - self.centre
        return centred * self.factor if self.factor.ndim == 1 else centred @ self.factor

    def embed(self, vectors: Floats) -> Floats:
        """Scale to unit length, map, and scale again, so that dot products are cosines."""
        if not self.normalises:
            return vectors
        return unit_length(self(unit_length(vectors))).astype(np.float32, copy=False)


class Standardisation(LinearMap):
    """Each dimension's mean, and one over its spread. A nearly constant one has a `factor` of 0."""

    @classmethod
    def fitted_to(cls, matrix: Floats) -> "Standardisation":
        centre = matrix.mean(axis=0, dtype=np.float64)
        spread = (matrix - centre).std(axis=0)
        varies = spread > _MIN_SPREAD * np.sqrt(np.square(matrix).mean(dtype=np.float64))
        return cls(centre, 1 / np.where(varies, spread, np.inf))


def standardised(matrix: Floats) -> Floats:
    """Give each dimension mean 0 and variance 1. A nearly constant one becomes all zeros."""
    return Standardisation.fitted_to(matrix)(matrix)


def regress_out(matrix: Floats, traits: Sequence[np.ndarray]) -> Floats:
    """What is left of each dimension after a linear regression on the items' traits."""
    design = np.column_stack([np.ones(len(matrix)), *traits])
    return matrix - design @ np.linalg.lstsq(design, matrix)[0]
