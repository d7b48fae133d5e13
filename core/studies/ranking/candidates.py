"""A model's candidates, each a layer and a pooling, and how each arranges the items."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

from ...arrays import Arrays, Floats
from ...measures.clustering import fitting_kmeans
from ...measures.labels import Labelling
from ...measures.neighbours import nearest
from ...measures.standardising import Standardisation, unit_length
from ...models.options import OWN_POOLING
from ...models.vectors.item_vectors import ItemVectors

_COMPONENTS, _MAX_CLUSTERS, _STARTS = 32, 50, 3


@dataclass(frozen=True)
class Candidate:
    """`cost` counts the parameters of the blocks that it runs. `vectors` is (items, width)."""

    layer: int
    pooling: str
    cost: int
    is_usual: bool
    vectors: Floats


def candidates_of(found: ItemVectors, unit: str) -> Iterator[Candidate]:
    """Every layer in every pooling, and the model's own embedding if it is none of those."""
    facts, poolings = found.model_facts, list(found.vectors)
    depth, usual = len(found.vectors["mean"]) - 1, facts.get("usual_pooling", "mean")
    if unit == "text" and facts["kind"] == "decoder" and usual != "first":
        poolings.remove("first")  # That token sees nothing of the rest of a text.
    for pooling, layer in product(poolings, range(1, depth + 1)):
        cost, is_usual = layer * facts["layer_parameters"], (layer, pooling) == (depth, usual)
        yield Candidate(layer, pooling, cost, is_usual, found.vectors[pooling][layer])
    if usual == OWN_POOLING:
        yield Candidate(depth, usual, depth * facts["layer_parameters"], True, found.usual)


def arrangement(vectors: Floats, items: Labelling, seed: int) -> Arrays:
    """Standardise a candidate's vectors, and find each item's neighbours, place and cluster.

    `map` is the first two principal components, and `explained` their shares of the variance.
    The `clusters` are from k-means on the first 32, one for each label.
    """
    standardisation = Standardisation.fitted_to(unit_length(vectors))
    points = standardisation.embed(vectors)
    order = np.random.default_rng(seed).permutation(len(points))
    components = PCA(min(_COMPONENTS, *points.shape), svd_solver="randomized", random_state=seed)
    kmeans = KMeans(min(items.labels.max() + 1, _MAX_CLUSTERS), n_init=_STARTS, random_state=seed)
    with fitting_kmeans(), np.errstate(invalid="ignore"):  # PCA of identical vectors gives 0 / 0.
        reduced = components.fit_transform(points)
        clusters = kmeans.fit_predict(reduced)
    neighbours = nearest(points, items, np.arange(len(points)), order)
    return {
        "centre": standardisation.centre.astype(np.float32),
        "factor": standardisation.factor.astype(np.float32),
        "neighbours": neighbours.astype(np.min_scalar_type(len(points))),
        "map": reduced[:, :2].astype(np.float16),
        "explained": np.nan_to_num(components.explained_variance_ratio_[:2]),
        "clusters": clusters.astype(np.uint8),
    }
