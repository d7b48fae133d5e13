"""What every measure takes: some items, and each item's vector in each layer of a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Floats
from . import ranks


@dataclass(frozen=True)
class Representations:
    """`vectors` has a matrix of (items, width) for each layer. Layers may differ in width.

    The items may be words, texts or tokens. If they have `labels`, "" marks one with none.
    `traits` are other ways of classifying them, which clusters may follow in place of the labels.
    The trait "split", if given, marks the items of several subwords.
    `nuisances` mark items whose vectors differ for a technical reason, such as subword split.
    Items with the same `types` are the same word, and those with the same `texts` are duplicates.
    `is_counted` marks one item of each group of copies. Without it, no item is a copy.
    """

    vectors: Floats | Sequence[Floats]
    labels: pd.Series | None = None
    traits: Mapping[str, pd.Series] = field(default_factory=dict)
    nuisances: Sequence[pd.Series] = ()
    types: pd.Series | None = None
    texts: pd.Series | None = None
    is_counted: np.ndarray | None = None

    @cached_property
    def ranks(self) -> Floats:
        """(layers, items): each item's rank by closeness to the layer's mean vector."""
        return ranks.rank_items(self.vectors)

    @cached_property
    def without_copies(self) -> "Representations":
        """For measures that need no labels: the vectors of one item of each group."""
        if self.is_counted is None or self.is_counted.all():
            return self
        return Representations([matrix[self.is_counted] for matrix in self.vectors])
