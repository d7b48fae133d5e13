"""Whether a few items, or a few dimensions, hold most of a layer's variance."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Arrays, Floats

FEW_ITEMS, FEW_DIMENSIONS = 0.05, 0.01
"""Up to these shares of them count as a few."""
_NAMED = 3


def fewest_for_half(variances: Floats) -> int:
    """The fewest values whose sum exceeds half the total. All of them, if the total is zero."""
    totals = np.cumsum(np.sort(variances)[::-1])
    return min(len(totals), 1 + int((totals <= totals[-1] / 2).sum()))


def outliers(vectors: Floats | Sequence[Floats]) -> Arrays:
    """Count, in each layer, the `items` and the `dimensions` that hold over half of its variance.

    `few_items` and `few_dimensions` mark the layers where those are few. `top_items` has the
    positions of the three items with the most variance.
    """
    found: dict[str, list[object]] = {}
    for matrix in vectors:
        squares = np.square(matrix - matrix.mean(axis=0, dtype=np.float64))
        by_item, by_dimension = squares.sum(axis=1), squares.sum(axis=0)
        items, dimensions = fewest_for_half(by_item), fewest_for_half(by_dimension)
        layer = {
            "items": items,
            "few_items": items <= FEW_ITEMS * len(by_item),
            "top_items": np.argsort(-by_item, kind="stable")[:_NAMED],
            "dimensions": dimensions,
            "few_dimensions": dimensions <= FEW_DIMENSIONS * len(by_dimension),
        }
        for name, value in layer.items():
            found.setdefault(name, []).append(value)
    return {name: np.array(values) for name, values in found.items()}
