"""Building dendrograms of layers from their mean vectors. `groups` cuts them."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Arrays, Floats
from .resampling import resampling_weights

_METRICS = {"ward": "euclidean", "average": "cosine"}


def merges(means: Floats, method: str) -> Floats:
    """SciPy's linkage matrix for (layers, width)."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import pdist

    distances = np.nan_to_num(pdist(means, _METRICS[method]), nan=1.0)  # type: ignore[call-overload]
    return np.asarray(linkage(distances, method))  # type: ignore[arg-type]


def dendrograms(vectors: Floats | Sequence[Floats], seed: int) -> Arrays:
    """The layer `means`, each linkage's tree, and the merge order of its resampled trees."""
    items = len(vectors[0])
    shares = resampling_weights(items, seed) / items
    resampled = np.stack([shares @ matrix for matrix in vectors], axis=1)
    trees: Arrays = {"means": np.stack([m.mean(axis=0, dtype=np.float64) for m in vectors])}
    for method in _METRICS:
        trees[method] = merges(trees["means"], method)
        again = [merges(means, method)[:, :2] for means in resampled]
        trees[f"{method}_resampled"] = np.array(again, dtype=np.int16)
    return trees | {"means": trees["means"].astype(np.float32)}
