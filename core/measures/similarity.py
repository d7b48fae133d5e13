"""How alike two layers are: the RV coefficient and two forms of CKA, with their chance levels.

Linear CKA (centred kernel alignment) is the RV coefficient of centred vectors.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Arrays, Floats

NAMES = {"rv": "RV", "linear": "Linear CKA", "unbiased": "Unbiased CKA", "spearman": "Spearman ρ"}
FULL_NAMES = {
    "rv": "The RV coefficient (vector correlation)",
    "linear": "Linear CKA (centred kernel alignment)",
    "unbiased": "Unbiased CKA (centred kernel alignment)",
    "spearman": "Spearman's rank correlation ρ",
}
_BLOCK_VALUES = 2**25


@dataclass(frozen=True)
class _Grams:
    """Statistics of each layer's mean v, centred matrix C and Gram matrix K = C C^T."""

    products: Floats  # tr(K K'), (layers, layers)
    diagonals: Floats  # diag K, (layers, items)
    along_mean: Floats  # C v, (layers, items)
    mean_squares: Floats  # v . v, (layers,)


def _grams(vectors: Floats | Sequence[Floats]) -> _Grams:
    layers, items = len(vectors), len(vectors[0])
    means = [matrix.mean(axis=0, dtype=np.float64) for matrix in vectors]
    width = max(map(len, means))

    def centred(layer: int, first: int = 0) -> Floats:
        return np.asarray(vectors[layer][first:] - means[layer])

    products = np.zeros((layers, layers))
    # Both routes give tr(K K'). The first builds each K, a few rows at a time, and costs
    # items^2 x (width + layers) a layer. The second builds each C^T C', and costs
    # items x width^2 x (layers + 1) a layer.
    if items * (width + layers) <= (layers + 1) * width * width:
        start = 0
        while start < items:
            step = min(items - start, max(1, _BLOCK_VALUES // (layers * (items - start))))
            rows = np.empty((layers, step, items - start))
            for layer in range(layers):
                rest = centred(layer, start)
                np.matmul(rest[:step], rest.T, out=rows[layer])
            rows[:, :, step:] *= np.sqrt(2)  # K is symmetric, so each of these counts twice.
            products += rows.reshape(layers, -1) @ rows.reshape(layers, -1).T
            start += step
    else:
        for one in range(layers):
            matrix = centred(one)
            for other in range(one + 1):
                cross = matrix.T @ centred(other)
                products[one, other] = products[other, one] = np.square(cross).sum()
    return _Grams(
        products,
        np.stack([np.square(centred(layer)).sum(axis=1) for layer in range(layers)]),
        np.stack([centred(layer) @ means[layer] for layer in range(layers)]),
        np.array([mean @ mean for mean in means]),
    )


def _normalised(products: Floats, self_products: Floats) -> Floats:
    """NaN where a layer has no variation to compare."""
    scale = np.sqrt(np.where(self_products > 0, self_products, np.nan))
    return np.asarray(np.clip(products / np.outer(scale, scale), -1, 1))


def _shuffled_product(traces: Floats, totals: Floats, items: int) -> Floats:
    """The mean of tr(S S') over every way of shuffling one layer's items."""
    rest = totals - traces
    return np.outer(traces, traces) / items + np.outer(rest, rest) / (items * (items - 1))


def rv_coefficients(vectors: Floats | Sequence[Floats]) -> Arrays:
    """`rv`, `linear` and `unbiased` between layers of (items, any width), each with `*_chance`.

    Chance is the exact mean over shuffles of one layer's items. All three ignore rotation and
    scale. `rv` is not centred, so it is high whenever both layers have a large mean vector.
    """
    n = len(vectors[0])
    grams = _grams(vectors)
    traces, squares = grams.diagonals.sum(axis=1), grams.mean_squares

    # With X = C + 1 v^T, the uncentred product splits into three terms.
    raw = grams.products + 2 * n * grams.along_mean @ grams.along_mean.T
    raw = raw + n**2 * np.outer(squares, squares)
    raw_chance = _shuffled_product(traces + n * squares, n**2 * squares, n)
    linear_chance = _shuffled_product(traces, np.zeros_like(traces), n)

    # The U-statistic of Song et al. (2012), which leaves out each item's product with itself.
    unbiased: Floats = np.full_like(raw, np.nan)
    if n > 3:
        unbiased = grams.products - n / (n - 2) * grams.diagonals @ grams.diagonals.T
        unbiased += np.outer(traces, traces) / ((n - 1) * (n - 2))
    return {
        "rv": _normalised(raw, raw.diagonal()),
        "rv_chance": _normalised(raw_chance, raw.diagonal()),
        "linear": _normalised(grams.products, grams.products.diagonal()),
        "linear_chance": _normalised(linear_chance, grams.products.diagonal()),
        "unbiased": _normalised(unbiased, unbiased.diagonal()),
        "unbiased_chance": np.zeros_like(raw),
    }


def average_similarity(similarity: Floats) -> Floats:
    """Mean similarity of each layer to the others; a dip marks a layer that stands apart."""
    others = ~np.eye(len(similarity), dtype=bool)
    return np.asarray(similarity[others].reshape(len(similarity), -1).mean(axis=1))


def variation(vectors: Floats) -> Floats:
    """Each layer's share of its squared length that differs between items; 0 if all are alike."""
    wide = vectors.astype(np.float64)
    return wide.var(axis=1).sum(axis=1) / np.square(wide).mean(axis=1).sum(axis=1)


def is_constant(matrix: Floats) -> bool:
    """Whether the items of one layer all have the same vector, but for float32 rounding."""
    return bool(np.ptp(matrix, axis=0).max() <= 1e-5 * np.abs(matrix[0]).max())
