"""A stored Layers result, read without a model."""

from functools import cached_property
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from ...arrays import Arrays, Floats
from ...errors import LayerscopeError
from ...inputs.units import recorded_paths
from ...measures import groups
from ...measures.adjacent import adjacent_tree
from ...measures.stack import LayerStack
from ...tabular import nested_lists
from ..items.result import ItemResult, is_counted
from ..layer_measures import DENDROGRAM_ARRAYS, OUTLIER_ARRAYS, SIMILARITY_ARRAYS
from ..result import Public
from .settings import LayersSettings
from .traits import TRAITS

_PUBLIC_MEASURES = {
    "similarity.npz": SIMILARITY_ARRAYS,
    "dendrograms.npz": DENDROGRAM_ARRAYS,
    "outliers.npz": OUTLIER_ARRAYS,
    "adjacent.npz": "adjacent_resampled",
    "ranks.npz": "ranks",
    "projections.npz": "coordinates correlations explained",
    "clustering.npz": "clusters nmi ami chance tied whole_words follows_* label_and_*",
    "neighbours.npz": "agreement low high chance best_by_chance tied items counts hits",
    "residuals.npz": "nmi chance",
}


def vectors_file(layer: int) -> str:
    return f"vectors-{layer}.npz"


class Facts(TypedDict):
    model: dict[str, Any]  # name, revision, kind, max_length, final_norm, prefix, pooling
    layers: list[int]
    measures: list[str]  # Those tried. One that does not apply leaves no file.
    labels_are_senses: bool


class LayersResult(ItemResult[Facts]):
    """Also public: `layers` and `word_vectors`."""

    def to_json(self) -> dict[str, Any]:
        scores, neighbours = self.clustering, self.neighbours
        return {
            "id": self.id,
            "layers": self.layers,
            "unit": self.unit,
            "words": self.full_names(),
            "skipped": self.manifest["skipped"],
            "notes": self.manifest["notes"],
            "rv": nested_lists(self.stack.similarity["rv"]),
            "spearman": nested_lists(self.stack.similarity["spearman"]),
            "unbiased": nested_lists(self.stack.similarity["unbiased"]),
            "groups": [list(group) for group in self.stack.cut().groups],
            "neighbours": nested_lists(neighbours["agreement"]) if neighbours else None,
            "nmi": nested_lists(scores["nmi"].mean(axis=1)) if scores else None,
            "best_layers": self.best_layers,
        }

    @property
    def layers(self) -> list[int]:
        return list(self.facts["layers"])

    def word_vectors(self, layer: int) -> pd.DataFrame:
        """Return one layer's vectors: a row for each word, indexed by `row`, `word`, `label`."""
        if layer not in self.layers:
            known = groups.name_layers(self.layers)
            raise LayerscopeError(f"There is no layer {layer}. Choose from {known}.")
        if not self.has_vectors(layer):
            raise LayerscopeError(
                f"This result is stored without the vectors of layer {layer}. To get them, "
                f"run: {self.manifest['command']} --recompute"
            )
        index = pd.MultiIndex.from_frame(self.words[["row", "word", "label"]])
        return pd.DataFrame(self.stored.arrays(vectors_file(layer))["vectors"], index=index)

    def has_vectors(self, layer: int) -> bool:
        return self.stored.has(vectors_file(layer))

    @cached_property
    def stack(self) -> LayerStack:
        similarity = self.measure("similarity")
        trees = self.measure("dendrograms") | self.measure_if_stored("adjacent")
        trees["adjacent"] = adjacent_tree(similarity["unbiased"])
        count = int(is_counted(self.words).sum())
        return LayerStack(self.layers, count, f"{self.unit}s", similarity, trees)

    @property
    def has_tried_neighbours(self) -> bool:
        return "neighbours" in self.facts["measures"]

    @property
    def labels_are_senses(self) -> bool:
        return self.facts["labels_are_senses"]

    @property
    def traits(self) -> dict[str, str]:
        return TRAITS[self.unit]

    @cached_property
    def ranks(self) -> Floats:
        return self.measure("ranks")["ranks"]

    @cached_property
    def projections(self) -> Arrays:
        return self.measure("projections")

    @cached_property
    def clustering(self) -> Arrays:
        """Empty if the labels cannot be scored."""
        return self.measure_if_stored("clustering")

    @cached_property
    def residuals(self) -> Arrays:
        """The clustering scores once subword split is removed, if there are any."""
        return self.measure_if_stored("residuals")

    @cached_property
    def neighbours(self) -> Arrays:
        """Empty if the labels cannot be scored."""
        return self.measure_if_stored("neighbours")

    @cached_property
    def outliers(self) -> Arrays:
        return self.measure_if_stored("outliers")

    def _best_then_tied(self, scores: Floats, tied: np.ndarray) -> list[int]:
        return [self.layers[at] for at in np.argsort(-scores, kind="stable") if tied[at]]

    @property
    def best_by_nmi(self) -> list[int]:
        """The layer with the highest NMI, then those tied with it."""
        scores = self.clustering
        return self._best_then_tied(scores["nmi"].mean(axis=1), scores["tied"]) if scores else []

    @property
    def best_layers(self) -> list[int]:
        """The layer with the highest neighbour agreement, or else NMI; then those tied with it."""
        if not self.has_tried_neighbours:
            return self.best_by_nmi
        scores = self.neighbours
        return self._best_then_tied(scores["agreement"], scores["tied"]) if scores else []

    @property
    def default_layer(self) -> int:
        """The layer shown until one is chosen: the best, or else the middle one."""
        return next(iter(self.best_layers), self.layers[len(self.layers) // 2])

    def top_words(self, layer: int, count: int) -> list[int]:
        """Find the words closest to a layer's mean vector, as positions in `words`."""
        return np.argsort(self.ranks[self.layers.index(layer)], kind="stable")[:count].tolist()

    @cached_property
    def settings(self) -> LayersSettings:
        words, model = recorded_paths(self.manifest["input"]), self.facts["model"]["name"]
        return LayersSettings(words, model, **self.manifest["settings"])

    def public(self, with_text: bool) -> Public:
        """Only a featured result keeps any vectors: those of its two best layers."""
        kept = self.best_layers[:2] if self.manifest.get("featured") else []
        files = _PUBLIC_MEASURES | {vectors_file(layer): "vectors" for layer in kept}
        return self.public_items(with_text, "model layers measures labels_are_senses", files)
