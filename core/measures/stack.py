"""One model's layer similarities and dendrograms, indexed by layer number."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Arrays
from . import groups
from .resampling import RESAMPLES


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
        """The name of each layer's group."""
        named = zip(self.groups, self.names, strict=True)
        return {layer: name for group, name in named for layer in group}


@dataclass(frozen=True)
class LayerStack:
    """The layers were measured on `item_count` items; `unit` names them, as in "words"."""

    layers: list[int]
    item_count: int
    unit: str
    similarity: Arrays
    dendrograms: Arrays

    @property
    def is_constant(self) -> bool:
        """Whether no layer tells the items apart, so that its CKA with itself is undefined."""
        return bool(np.isnan(self.similarity["linear"].diagonal()).all())

    def cut(self, linkage: str = groups.DEFAULT_LINKAGE, count: int | None = None) -> Cut:
        """Cut the dendrogram into `count` groups, by default the suggested number."""
        merges = self.dendrograms[linkage]
        found = groups.partition(merges, count or groups.suggested_count(merges))
        return Cut(linkage, tuple(tuple(self.layers[at] for at in group) for group in found))

    def height_of(self, cut: Cut) -> float:
        return groups.height_for(self.dendrograms[cut.linkage], len(cut.groups))

    def _positions(self, cut: Cut) -> list[groups.Group]:
        return [tuple(map(self.layers.index, group)) for group in cut.groups]

    def stability(self, cut: Cut) -> list[float] | None:
        """For each group, the share of resamples of the items that give that same group.

        None if this tree was not resampled.
        """
        resampled = self.dendrograms.get(f"{cut.linkage}_resampled")
        return None if resampled is None else groups.stability(self._positions(cut), resampled)

    def agreement_by_chance(self, cut: Cut) -> float:
        """The cut's mean adjusted Rand index with as many random runs of adjacent layers."""
        return groups.rand_with_random_runs(self._positions(cut), RESAMPLES)
