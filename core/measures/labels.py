"""Items' labels, and how to shuffle them so that the shuffle is a fair baseline."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Integers
from .representations import Representations

_MAIN_SHARE = 0.25  # Of a type's items, for a label to be one of its main ones.
_OWNED_SHARE = 0.9  # Of a label's items, for it to belong to one word.


@dataclass(frozen=True)
class Labelling:
    """The labelled items, without copies, at `positions` among all.

    The other arrays have an integer for each. An item's neighbours have the same `family` as it
    has, and a different `repeats`. Items with the same `unit` are not independent observations, so
    they are shuffled and resampled together. Labels are shuffled only within a `stratum`.

    With topics as labels there is one family and one stratum, and all rows of "bank" are repeats of
    each other. With senses as labels "bank" and "banks" make a family of two strata, so that a
    label's tie to its form stays in the baseline, and only duplicate texts are repeats.

    An item may have several labels, and each combination has its own number. `classes` is then
    (combinations, single labels), and marks those that each holds.
    """

    positions: Integers
    labels: Integers
    family: Integers
    stratum: Integers
    repeats: Integers
    unit: Integers
    are_senses: bool
    classes: np.ndarray | None = None

    @cached_property
    def overlap(self) -> np.ndarray | None:
        """Which combinations have a label in common."""
        return None if self.classes is None else self.classes @ self.classes.T > 0

    def share_a_label(self, ones: Integers, others: Integers) -> np.ndarray:
        return ones == others if self.overlap is None else self.overlap[ones, others]

    def shuffled(self, generator: np.random.Generator) -> Integers:
        """The labels, shuffled among the units of each stratum."""
        first = np.unique(self.unit, return_index=True)[1]
        labels, stratum = self.labels[first], self.stratum[first]
        drawn = generator.permutation(len(first))
        drawn_by_stratum = drawn[np.argsort(stratum[drawn], kind="stable")]
        labels[np.argsort(stratum, kind="stable")] = labels[drawn_by_stratum]
        return labels[self.unit]


def labelling(data: Representations, joiner: str = "") -> Labelling | None:
    """Code the labels, and find out whether they are senses. None if no item has a label.

    A `joiner` stands between an item's several labels. Without it, each combination is a class.
    """
    if data.labels is None:
        return None
    is_counted = True if data.is_counted is None else data.is_counted
    if not len(positions := np.flatnonzero((data.labels != "") & is_counted)):
        return None

    def codes(values: pd.Series | None) -> Integers:
        if values is None:
            return np.arange(len(positions))
        return pd.factorize(values.iloc[positions], sort=True)[0]

    labels, types = codes(data.labels), codes(data.types)
    family = _families(types, labels)
    names, classes = pd.Series(sorted(set(data.labels.iloc[positions]))), None
    if joiner and names.str.contains(joiner, regex=False).any():
        classes = names.str.get_dummies(joiner).to_numpy(np.float32)
    if senses := classes is None and _are_senses(types, labels, family):
        stratum, repeats = types, pair_codes(family, codes(data.texts))
    else:
        family = stratum = np.zeros_like(types)
        repeats = types
    unit = pair_codes(repeats, labels)
    return Labelling(positions, labels, family, stratum, repeats, unit, senses, classes)


def group_sizes(codes: Integers) -> Integers:
    """For each item, how many have its code."""
    return np.bincount(codes)[codes]


def pair_codes(one: Integers, other: Integers) -> Integers:
    """Number the distinct pairs of two codes, in order of appearance."""
    return pd.factorize(one.astype(np.int64) * (int(other.max()) + 1) + other)[0]


def _families(types: Integers, labels: Integers) -> Integers:
    """Join the types that share a main label, as "bank" and "banks" share their senses.

    A type's rarer labels join nothing: they may be slips, or a catch-all such as "other".
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    share = pd.Series(group_sizes(pair_codes(types, labels)) / group_sizes(types))
    is_main = ((share >= _MAIN_SHARE) | (share == share.groupby(types).transform("max"))).to_numpy()
    count = int(types.max()) + 1
    size = count + int(labels.max()) + 1
    ends = types[is_main], count + labels[is_main]
    links = coo_array((np.ones(is_main.sum()), ends), (size, size))
    return pd.factorize(connected_components(links, directed=False)[1][types])[0]


def _are_senses(types: Integers, labels: Integers, family: Integers) -> bool:
    """Whether the labels belong to one word each: to a single type, or to its inflected forms.

    Where most items are of a type with several labels, it is enough that most of the labels do.
    """
    items = pd.DataFrame({"type": types, "label": labels})
    if items.groupby("label")["type"].nunique().max() == 1:
        return bool(items["label"].duplicated().any())

    def mostly_belong_to(owners: Integers) -> bool:
        share = group_sizes(pair_codes(owners, labels)) / group_sizes(labels)
        return bool(owners.max() > 0 and np.mean(share >= _OWNED_SHARE) > 0.5)

    is_ambiguous = items.groupby("type")["label"].transform("nunique") > 1
    return bool(is_ambiguous.mean() > 0.5) and any(map(mostly_belong_to, (types, family)))
