"""Building trees of layers from their mean vectors. `groups` cuts them."""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

from ..arrays import Arrays, Floats
from .groups import LINKAGES

RESAMPLES = 200
_METRICS = {"ward": "euclidean", "average": "cosine"}


def merges(means: Floats, method: str) -> Floats:
    """SciPy's linkage matrix for (layers, width)."""
    distances = np.nan_to_num(pdist(means, _METRICS[method]), nan=1.0)  # type: ignore[call-overload]
    return np.asarray(linkage(distances, method))  # type: ignore[arg-type]


def resampling_weights(words: int, seed: int) -> Floats:
    """(resamples, words): how often each word is drawn, with replacement."""
    generator = np.random.default_rng(seed)
    return generator.multinomial(words, np.full(words, 1 / words), RESAMPLES).astype(np.float64)


def dendrograms(vectors: Floats, seed: int) -> Arrays:
    """The layer `means`, each linkage's tree, and the merge order of its resampled trees."""
    words = vectors.shape[1]
    shares = resampling_weights(words, seed) / words
    resampled = np.stack([shares @ table for table in vectors], axis=1)
    trees: Arrays = {"means": vectors.mean(axis=1, dtype=np.float64)}
    for method in LINKAGES:
        trees[method] = merges(trees["means"], method)
        again = [merges(means, method)[:, :2] for means in resampled]
        trees[f"{method}_resampled"] = np.array(again, dtype=np.int16)
    return trees | {"means": trees["means"].astype(np.float32)}
