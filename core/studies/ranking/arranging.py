"""A map and clusters of a candidate's items, made from their neighbours when they are asked for."""

import numpy as np

from ...arrays import Arrays, Integers
from ...measures.standardising import unit_length

MAP_METHOD = "a t-SNE map of the graph that joins each to its nearest neighbours"
_DIMENSIONS, _MAX_CLUSTERS, _PERPLEXITY, _STEPS = 32, 50, 30, 400


def arrangement(neighbours: Integers, counts: Integers, labels: int, seed: int) -> Arrays:
    """Each item has so many `counts` of its `neighbours`. There is a cluster for each label.

    Both come from the leading eigenvectors of the normalised graph, as in spectral clustering.
    """
    from scipy import sparse
    from sklearn.cluster import KMeans
    from sklearn.manifold import TSNE
    from sklearn.utils.extmath import randomized_svd

    from ...measures.clustering import fitting_kmeans

    size = len(neighbours)
    items, ranks = np.nonzero(np.arange(neighbours.shape[1]) < counts[:, None])
    edges = sparse.coo_array((np.ones(len(items)), (items, neighbours[items, ranks])), (size, size))
    scale = sparse.diags_array((edges + edges.T).sum(axis=1).clip(1) ** -0.5)
    graph = scale @ (edges + edges.T) @ scale + sparse.eye_array(size)  # No eigenvalue is negative.
    clusters = min(labels, _MAX_CLUSTERS, size - 1)
    width = min(max(_DIMENSIONS, labels), size - 1, 4 * _DIMENSIONS)
    directions, values, _ = randomized_svd(graph, width, n_iter=30, random_state=seed)
    points = unit_length(directions * (values - 1).clip(0))
    tsne = TSNE(perplexity=min(_PERPLEXITY, size / 4), max_iter=_STEPS, random_state=seed)
    with fitting_kmeans():
        kmeans = KMeans(clusters, n_init=4, random_state=seed)
        found = kmeans.fit_predict(unit_length(directions[:, :clusters]))
    return {
        "map": tsne.fit_transform(points).astype(np.float16),
        "clusters": found.astype(np.uint8),
    }
