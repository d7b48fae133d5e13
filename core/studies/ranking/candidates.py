"""A model's candidates, each a layer and a pooling, and how each arranges the items."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

from ...arrays import Arrays, Floats
from ...measures.clustering import fitting_kmeans
from ...measures.labels import Labelling
from ...measures.neighbours import nearest
from ...measures.standardising import Standardisation, unit_length
from ...models import sentence_head
from ...models.loading.sentence_models import SentenceModel
from ...models.sentence_head import Head
from ...models.vectors.item_vectors import ItemVectors
from .settings import OWN_POOLING

_COMPONENTS, _MAX_CLUSTERS, _STARTS = 32, 50, 3


@dataclass(frozen=True)
class Candidate:
    """`cost` counts the parameters of the blocks that it runs. `vectors` is (items, width)."""

    layer: int
    pooling: str
    cost: int
    is_usual: bool
    vectors: Floats


def own_embedding(last_layer: dict[str, Floats], own: SentenceModel, head: Head) -> Floats:
    """A sentence-transformers model's own vectors, from its last layer in each pooling."""
    return sentence_head.apply(head, np.hstack([last_layer[name] for name in own.poolings]))


def candidates_of(
    found: ItemVectors, unit: str, own: SentenceModel, head: Head | None
) -> Iterator[Candidate]:
    """Every layer in every pooling, and the model's own embedding if it is none of those."""
    facts, poolings = found.model_facts, list(found.vectors)
    if unit == "text" and facts["kind"] == "decoder" and "first" not in own.poolings:
        poolings.remove("first")  # That token sees nothing of the rest of a text.
    depth, has_own = len(found.vectors["mean"]) - 1, head is not None and not own.is_one_pooling
    for pooling in poolings:
        for layer in range(1, depth + 1):
            is_usual = not has_own and (layer, pooling) == (depth, own.poolings[0])
            cost = layer * facts["layer_parameters"]
            yield Candidate(layer, pooling, cost, is_usual, found.vectors[pooling][layer])
    if has_own:
        last_layer = {name: vectors[-1] for name, vectors in found.vectors.items()}
        vectors = own_embedding(last_layer, own, head or ())
        yield Candidate(depth, OWN_POOLING, depth * facts["layer_parameters"], True, vectors)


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
