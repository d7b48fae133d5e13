"""Clustering one word's uses with no labels, beside the same score on a single Gaussian cloud."""

import numpy as np

from ..arrays import Arrays, Floats, Integers
from .comparison import compare

COUNTS = (2, 3, 4, 5, 6)
"""The numbers of clusters that are tried."""
CLOUDS = 19
"""So a word whose uses are one cloud beats them all once in 20 times."""


def directions(vectors: Floats) -> Floats:
    """Centre the vectors, then scale them to unit length. One that is at the centre stays there."""
    centred = vectors - vectors.mean(axis=0, dtype=np.float64)
    lengths = np.linalg.norm(centred, axis=1, keepdims=True)
    is_apart = lengths > 1e-5 * np.linalg.norm(vectors, axis=1).mean()
    return np.where(is_apart, centred, 0) / np.where(is_apart, lengths, 1)


def silhouettes(distances: Floats, clusters: Integers) -> Floats:
    """Each (b - a) / max(a, b): a is the distance to the point's own cluster, b to the nearest."""
    members = clusters[:, None] == np.unique(clusters)
    if members.shape[1] < 2:
        return np.zeros(len(clusters))
    sums, sizes = distances @ members, members.sum(axis=0)
    others = members @ sizes - 1
    own = sums[members] / others.clip(1)
    nearest = np.where(members, np.inf, sums / sizes).min(axis=1)
    return np.where(others > 0, (nearest - own) / np.maximum(own, nearest).clip(1e-12), 0)


def suggested_count(scores: Floats, seed: int) -> int:
    """The fewest clusters that match the best in over 2.5% of paired resamples of the points.

    `scores` has each point's silhouette for each of the `COUNTS`.
    """
    return COUNTS[int(compare(scores, seed=seed).tied.argmax())]


def _by_size(clusters: Integers) -> Integers:
    """Number the clusters from 1, the largest first."""
    _, first, places, sizes = np.unique(clusters, True, True, True)
    return np.lexsort((first, -sizes)).argsort()[places] + 1


def ward_clusters(points: Floats) -> tuple[Integers, Floats]:
    """For each of the `COUNTS`: every point's cluster, and its silhouette."""
    from scipy.cluster.hierarchy import fcluster, ward
    from scipy.spatial.distance import squareform

    products = points @ points.T
    squares = products.diagonal()[:, None] + products.diagonal() - 2 * products
    condensed = np.sqrt(squareform(squares, checks=False).clip(0))
    tree, distances = ward(condensed), squareform(condensed)
    clusters = np.array([_by_size(fcluster(tree, count, "maxclust")) for count in COUNTS])
    return clusters, np.array([silhouettes(distances, own) for own in clusters])


def cloud_silhouettes(vectors: Floats, seed: int) -> Floats:
    """The best silhouette in each of some Gaussian clouds with these vectors' covariance."""
    spreads = np.linalg.svd(vectors - vectors.mean(axis=0, dtype=np.float64), compute_uv=False)
    generator = np.random.default_rng(seed)
    clouds = (
        generator.standard_normal((len(vectors), len(spreads))) * spreads for _ in range(CLOUDS)
    )
    return np.array([ward_clusters(directions(cloud))[1].mean(axis=1).max() for cloud in clouds])


def typicality(points: Floats, clusters: Integers) -> Floats:
    """Each point's cosine with the mean of its cluster."""
    members = (clusters[:, None] == np.unique(clusters)).astype(float)
    means = members.T @ points
    means /= np.linalg.norm(means, axis=1, keepdims=True).clip(1e-12)
    return (points * (members @ means)).sum(axis=1)


def cluster_uses(vectors: Floats, seed: int) -> Arrays:
    """Cluster (layers, uses, width) in each layer. Every array has a first axis of layers.

    `clusters` and `typicality` are by count and use, `silhouettes` by count, `clouds` by cloud.
    `suggested` is a number of clusters.
    """
    layers = []
    for own in vectors:
        points = directions(own)
        clusters, scores = ward_clusters(points)
        typical = [typicality(points, one) for one in clusters]
        clouds, suggested = cloud_silhouettes(own, seed), suggested_count(scores, seed)
        layers.append((clusters, typical, scores.mean(axis=1), clouds, suggested))
    types = {"clusters": np.int8, "typicality": np.float16, "silhouettes": float, "clouds": float}
    types["suggested"] = np.int8
    return {
        name: np.array([layer[at] for layer in layers], kind)
        for at, (name, kind) in enumerate(types.items())
    }
