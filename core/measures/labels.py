"""Items' labels, and how to shuffle them so that the shuffle is a fair baseline."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Integers
from .representations import Representations


@dataclass(frozen=True)
class Labelling:
    """The labelled items, at `positions` among all. The other arrays have an integer for each.

    An item's neighbours have the same `family` as it has, and a different `repeats`. Items with the
    same `unit` are not independent observations, so they are shuffled and resampled together.

    With topics as labels there is one family, and all rows of "bank" are repeats of each other.
    With senses as labels "bank" and "banks" make a family, and only duplicate texts are repeats.
    """

    positions: Integers
    labels: Integers
    family: Integers
    repeats: Integers
    unit: Integers
    are_senses: bool

    def shuffled(self, generator: np.random.Generator) -> Integers:
        """The labels, shuffled among the units of each family."""
        first = np.unique(self.unit, return_index=True)[1]
        labels, family = self.labels[first], self.family[first]
        drawn = generator.permutation(len(first))
        drawn_by_family = drawn[np.argsort(family[drawn], kind="stable")]
        labels[np.argsort(family, kind="stable")] = labels[drawn_by_family]
        return labels[self.unit]


def labelling(data: Representations) -> Labelling | None:
    """Code the labels, and find out whether they are senses. None if no item has a label."""
    if data.labels is None or not len(positions := np.flatnonzero(data.labels != "")):
        return None

    def codes(values: pd.Series | None) -> Integers:
        if values is None:
            return np.arange(len(positions))
        return pd.factorize(values.iloc[positions], sort=True)[0]

    labels, types = codes(data.labels), codes(data.types)
    family = _families(types, labels)
    if senses := _are_senses(types, labels, family):
        repeats = pair_codes(family, codes(data.texts))
    else:
        family, repeats = np.zeros_like(types), types
    return Labelling(positions, labels, family, repeats, pair_codes(repeats, labels), senses)


def pair_codes(one: Integers, other: Integers) -> Integers:
    """Number the distinct pairs of two codes, in order of appearance."""
    return pd.factorize(one.astype(np.int64) * (int(other.max()) + 1) + other)[0]


def _families(types: Integers, labels: Integers) -> Integers:
    """Join the types that share a label, as "bank" and "banks" share their senses."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = int(types.max()) + 1
    size = count + int(labels.max()) + 1
    links = coo_array((np.ones(len(types)), (types, count + labels)), (size, size))
    return pd.factorize(connected_components(links, directed=False)[1][types])[0]


def _are_senses(types: Integers, labels: Integers, family: Integers) -> bool:
    """Whether each label belongs to one word: to a single type, or to its inflected forms.

    Inflected forms show as separate families in which most items are of a type with several labels.
    """
    items = pd.DataFrame({"type": types, "label": labels})
    if items.groupby("label")["type"].nunique().max() == 1:
        return bool(items["label"].duplicated().any())
    is_ambiguous = items.groupby("type")["label"].transform("nunique") > 1
    return bool(family.max() > 0 and is_ambiguous.mean() > 0.5)
