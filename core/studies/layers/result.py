"""A stored Layers result, read without a model."""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Arrays, Floats
from ...errors import LayerscopeError
from ...inputs import catalogue
from ...measures import groups
from ...store.results import StoredResult
from ...tabular import plain
from .settings import LayersSettings

STUDY = "layers"
MEASURES = {
    "rv": "RV",
    "centred": "Centred RV",
    "unbiased": "Unbiased RV",
    "spearman": "Spearman ρ",
}
TRAITS = {"split": "subword split", "capital": "capital letter", "position": "position"}
POSITIONS = ("first word", "early", "middle", "late")


def vectors_file(layer: int) -> str:
    return f"vectors-{layer}.npz"


@dataclass(frozen=True)
class Cut:
    """A dendrogram cut into groups of layer numbers."""

    linkage: str
    groups: tuple[tuple[int, ...], ...]

    @property
    def names(self) -> list[str]:
        return [groups.name_layers(group) for group in self.groups]

    @property
    def name_of(self) -> dict[int, str]:
        named = zip(self.groups, self.names, strict=True)
        return {layer: name for group, name in named for layer in group}


class LayerStack(ABC):
    """What the heatmaps and the dendrogram need. `prefix` starts the names of its files."""

    def __init__(self, stored: StoredResult, layers: list[int], prefix: str = "") -> None:
        self.stored, self.layers, self._prefix = stored, layers, prefix

    @property
    @abstractmethod
    def item_count(self) -> int:
        """How many words or pieces the layers were measured on."""

    @cached_property
    def similarity(self) -> Arrays:
        return self.stored.arrays(f"{self._prefix}similarity.npz")

    @cached_property
    def dendrograms(self) -> Arrays:
        return self.stored.arrays(f"{self._prefix}dendrograms.npz")

    def cut(self, linkage: str, count: int | None = None) -> Cut:
        """Without a count, the suggested cut."""
        merges = self.dendrograms[linkage]
        found = groups.partition(merges, count or groups.suggested_count(merges))
        return Cut(linkage, tuple(tuple(self.layers[at] for at in group) for group in found))

    def stability(self, cut: Cut) -> list[float]:
        positions = [tuple(map(self.layers.index, group)) for group in cut.groups]
        return groups.stability(positions, self.dendrograms[f"{cut.linkage}_resampled"])


class LayersResult(LayerStack):
    """Public: `id`, `title`, `layers`, `to_json` and `word_vectors`."""

    def __init__(self, stored: StoredResult) -> None:
        super().__init__(stored, list(stored.manifest["layers"]))
        self.id: str = stored.id
        self.title: str = stored.title

    def __repr__(self) -> str:
        return f"<LayersResult {self.id}: {self.title}>"

    def to_json(self) -> dict[str, Any]:
        """What `layerscope layers --json` prints. An undefined value is None."""
        scores = self.clustering
        return {
            "id": self.id,
            "layers": self.layers,
            "words": self.words["word"].tolist(),
            "skipped": self.stored.manifest["skipped"],
            "notes": self.stored.manifest["notes"],
            "rv": plain(self.similarity["rv"]),
            "spearman": plain(self.similarity["spearman"]),
            "nmi": plain(scores["nmi"].mean(axis=1)) if scores else None,
            "best_layers": self.best_layers,
        }

    def word_vectors(self, layer: int) -> pd.DataFrame:
        """A row a word, indexed by `row`, `word` and `label`; a column a dimension."""
        if layer not in self.layers:
            known = groups.name_layers(self.layers)
            raise LayerscopeError(f"There is no layer {layer}. Choose from {known}.")
        if not self.has_vectors(layer):
            raise LayerscopeError(
                f"This copy of the result leaves out the vectors of layer {layer}. To get them, "
                f"run: {self.stored.manifest['command']} --recompute"
            )
        index = pd.MultiIndex.from_frame(self.words[["row", "word", "label"]])
        return pd.DataFrame(self.stored.arrays(vectors_file(layer))["vectors"], index=index)

    def has_vectors(self, layer: int) -> bool:
        return self.stored.has(vectors_file(layer))

    @cached_property
    def words(self) -> pd.DataFrame:
        return self.stored.table("words.parquet")

    @property
    def item_count(self) -> int:
        return len(self.words)

    @cached_property
    def topics(self) -> list[str]:
        return sorted(set(self.words["label"]) - {""})

    @cached_property
    def ranks(self) -> Floats:
        return self.stored.arrays("ranks.npz")["ranks"]

    @cached_property
    def projections(self) -> Arrays:
        return self.stored.arrays("projections.npz")

    @cached_property
    def clustering(self) -> Arrays:
        """Empty if the labels cannot be scored."""
        return self.stored.arrays("clustering.npz") if self.stored.has("clustering.npz") else {}

    @property
    def best_layers(self) -> list[int]:
        """The layer with the highest NMI, then those tied with it."""
        if not self.clustering:
            return []
        order = np.argsort(-self.clustering["nmi"].mean(axis=1), kind="stable")
        return [self.layers[at] for at in order if self.clustering["tied"][at]]

    @property
    def usual_layer(self) -> int:
        """The best for clustering, else the middle one."""
        return [*self.best_layers, self.layers[len(self.layers) // 2]][0]

    def top_words(self, layer: int, count: int) -> list[int]:
        """Positions in `words`, the closest to the layer's mean first."""
        return np.argsort(self.ranks[self.layers.index(layer)], kind="stable")[:count].tolist()

    @property
    def settings(self) -> LayersSettings:
        return LayersSettings(**self.stored.manifest["settings"])

    @property
    def arguments(self) -> dict[str, Any]:
        """What to pass to `analyse_layers` to get this result."""
        manifest = self.stored.manifest
        chosen = {"words": manifest["input"]["source"], "model": manifest["model"]["name"]}
        return chosen | asdict(self.settings)

    @property
    def catalogue_entry(self) -> catalogue.Entry | None:
        source = self.stored.manifest["input"]
        return catalogue.entry_for(source["source"]) if source["in_catalogue"] else None

    def contexts(self) -> list[str] | None:
        """Each word's sentence. A gallery result has none until its word set is built here."""
        if "context" in self.words:
            return self.words["context"].tolist()
        word_set = catalogue.built(entry) if (entry := self.catalogue_entry) else None
        if word_set is None or word_set.fingerprint != self.stored.manifest["input"]["hash"]:
            return None
        by_row = {word.row: word.context for word in word_set.words}
        return [by_row[row] for row in self.words["row"]]
