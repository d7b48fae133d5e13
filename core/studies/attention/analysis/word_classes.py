"""Whether a map puts words of the same part of speech together."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....arrays import Floats, Integers
from ....measures.comparison import compare
from ....measures.effort import NEIGHBOURS
from ....measures.labels import group_sizes
from .paired_maps import PairedMaps

_UNSCORED = ("", "PUNCT")


@dataclass(frozen=True)
class ClassAgreement:
    """For each scored word, the share of its nearest neighbours that have its tag.

    `shares` has that on the `attention`, `counts` and `untrained` maps, and by `chance`. The counts
    are those of the `window` that groups the words best, since the window matters greatly.
    """

    shares: pd.DataFrame
    window: int

    def lead_over(self, other: str) -> tuple[float, float]:
        """The attention map's mean share minus another's, with its 95% margin, paired by word.

        Two words are often each other's neighbours, so each counts as half an observation.
        """
        gap = compare(self.shares[["attention", other]].to_numpy().T).difference()
        return gap.value, (gap.high - gap.low) / np.sqrt(2)


def same_tag_nearby(places: Floats, tags: Integers) -> Floats:
    """Score each word on its ten nearest, or on fewer if its tag is rarer. NaN if it is unique."""
    counts = np.minimum(NEIGHBOURS, group_sizes(tags) - 1)
    distances = np.square(places[:, None] - places).sum(axis=2)
    np.fill_diagonal(distances, np.inf)
    nearest = distances.argsort(axis=1, kind="stable")[:, :NEIGHBOURS]
    hits = (tags[nearest] == tags[:, None]) & (np.arange(nearest.shape[1]) < counts[:, None])
    return hits.sum(axis=1) / np.where(counts > 0, counts, np.nan)


def class_agreement(paired: PairedMaps) -> ClassAgreement | None:
    """Score the tagged words, without punctuation. None unless there are classes to compare."""
    if "tag" not in (points := paired.attention.points):
        return None
    scored = ~points["tag"].isin(_UNSCORED).to_numpy()
    tags = pd.factorize(points["tag"][scored])[0]
    if not 1 < len(set(tags)) < len(tags):
        return None
    by_window = {
        window: same_tag_nearby(places[scored], tags)
        for window, places in paired.places_by_window.items()
    }
    best = max(by_window, key=lambda window: np.nanmean(by_window[window]))
    shares = {
        "attention": same_tag_nearby(points[["x", "y"]].to_numpy()[scored], tags),
        "counts": by_window[best],
        "untrained": same_tag_nearby(paired.untrained_places[scored], tags),
        "chance": (group_sizes(tags) - 1) / (len(tags) - 1),
    }
    return ClassAgreement(pd.DataFrame(shares).dropna(), best)
