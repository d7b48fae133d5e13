"""How far the groups of layers, found without labels, account for the layers' k-means scores."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ...arrays import Floats
from ...measures.stack import Cut
from .result import LayersResult

BEYOND_CHANCE = 0.95
_MOST_SPLITS = 1000


@dataclass(frozen=True)
class Explained:
    """The groups' `share` of the variance, and that of `others`: splits into runs of layers."""

    share: float
    others: Floats

    @property
    def beaten(self) -> float:
        return float(np.mean(self.others < self.share - 1e-12))


def explained_share(values: Floats, groups: Sequence[Sequence[int]]) -> float:
    """The share of the values' variance that lies between the groups of positions."""
    within = sum(len(group) * values[list(group)].var() for group in groups)
    return float(1 - within / (len(values) * values.var()))


def shares_of_runs(values: Floats, count: int) -> Floats:
    """The same, for every split into `count` runs, or for a random thousand if there are more."""
    inner = range(1, len(values))
    if math.comb(len(inner), count - 1) <= _MOST_SPLITS:
        breaks = np.array(list(combinations(inner, count - 1)))
    else:
        orders = np.random.default_rng(0).permuted(np.tile(inner, (_MOST_SPLITS, 1)), axis=1)
        breaks = np.sort(orders[:, : count - 1])
    ends = np.pad(breaks, ((0, 0), (1, 1)), constant_values=(0, len(values)))
    centred = values - values.mean()
    sums = np.diff(np.append(0, centred.cumsum())[ends])
    return (np.square(sums) / np.diff(ends)).sum(axis=1) / np.square(centred).sum()


def explained(result: LayersResult, cut: Cut) -> Explained | None:
    """None if any cut into so many groups would give the same."""
    scores, count = result.clustering["nmi"].mean(axis=1), len(cut.groups)
    if count in (1, len(scores)) or not np.ptp(scores):
        return None
    groups = [list(map(result.layers.index, group)) for group in cut.groups]
    return Explained(explained_share(scores, groups), shares_of_runs(scores, count))


def finding(found: Explained, count: int) -> str:
    verdict = "better" if found.beaten >= BEYOND_CHANCE else "no better"
    return (
        f"The dendrogram's {count} groups predict a layer's NMI {verdict} than random blocks of "
        f"adjacent layers do: they explain {found.share:.0%} of its variance, against "
        f"{np.median(found.others):.0%}."
    )


def baseline(found: Explained) -> str:
    return (
        f"The groups beat {found.beaten:.0%} of the random cuts. To be beyond chance, they must "
        f"beat {BEYOND_CHANCE:.0%}."
    )
