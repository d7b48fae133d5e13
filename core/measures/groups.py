"""Cutting a dendrogram into groups of layers. A layer is given here by its position, from 0."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from ..arrays import Floats, Integers

LINKAGES = {
    "adjacent": "Adjacent layers, CKA",
    "ward": "Ward, Euclidean",
    "average": "Average, cosine",
}
DEFAULT_LINKAGE = "adjacent"
Group = tuple[int, ...]


def partition(merges: Floats | Integers, count: int) -> list[Group]:
    """The groups left when the merging stops at `count`, ordered by their first layer."""
    leaves = len(merges) + 1
    groups: dict[int, Group] = {leaf: (leaf,) for leaf in range(leaves)}
    for step, (left, right) in enumerate(merges[: leaves - count, :2].astype(int).tolist()):
        groups[leaves + step] = tuple(sorted(groups.pop(left) + groups.pop(right)))
    return sorted(groups.values())


def count_at(merges: Floats, height: float) -> int:
    return 1 + int((merges[:, 2] > height).sum())


def height_for(merges: Floats, count: int) -> float:
    """A height that gives `count` groups: half-way between the merges below and above."""
    steps = [0.0, *merges[:, 2], merges[-1, 2] * 1.1]
    return _rounded((steps[-count - 1] + steps[-count]) / 2)


def cut_heights(merges: Floats) -> list[float]:
    """List heights for a slider: even steps, and one for every number of groups."""
    even = np.linspace(0, merges[-1, 2] * 1.1, 100).tolist()
    exact = [height_for(merges, count) for count in range(1, len(merges) + 2)]
    return sorted({_rounded(height) for height in even + exact})


def _rounded(height: float) -> float:
    return float(f"{height:.4g}")


def suggested_count(merges: Floats) -> int:
    """Suggest a number of groups: the widest gap between merges, relative to their height.

    The count is from 3 to half the layers, since two groups nearly always set one end layer apart.
    """
    leaves = len(merges) + 1
    heights = np.maximum(merges[:, 2], 1e-12)
    counts = range(3, leaves // 2 + 1) or range(2, leaves)
    return max(counts, key=lambda count: heights[-count + 1] / heights[-count], default=leaves)


def stability(groups: Sequence[Group], resampled: Integers) -> list[float]:
    """For each group, the share of resampled trees whose cut at the same count gives that group."""
    seen = Counter(group for tree in resampled for group in partition(tree, len(groups)))
    return [seen[group] / len(resampled) for group in groups]


def adjusted_rand(one: Sequence[Group], other: Sequence[Group]) -> float:
    """How alike two ways of grouping the same layers are: 1 if the same, 0 if unrelated."""
    return float(_adjusted_rand(np.array([[len(set(a) & set(b)) for b in other] for a in one])))


def adjusted_rand_of_labels(one: Integers, other: Integers) -> float:
    """The same, for two numberings of the same items."""
    table = np.zeros((one.max() + 1, other.max() + 1), int)
    np.add.at(table, (one, other), 1)
    return float(_adjusted_rand(table))


def _adjusted_rand(tables: Integers) -> Floats:
    """The last two axes are a contingency table."""

    def pairs(counts: Integers) -> Floats:
        return counts * (counts - 1) / 2

    both = pairs(tables).sum(axis=(-2, -1))
    first, second = (pairs(tables.sum(axis=axis)).sum(axis=-1) for axis in (-1, -2))
    expected, most = first * second / pairs(tables.sum(axis=(-2, -1))), (first + second) / 2
    is_defined = most > expected
    return np.where(is_defined, both - expected, 1) / np.where(is_defined, most - expected, 1)


def rand_with_random_runs(groups: Sequence[Group], draws: int) -> float:
    """The mean adjusted Rand index with random splits into as many runs of adjacent layers."""
    leaves, generator = sum(map(len, groups)), np.random.default_rng(0)
    starts = np.zeros((draws, leaves), int)
    for row in starts:
        row[1 + generator.choice(leaves - 1, len(groups) - 1, replace=False)] = 1
    members = np.array([np.isin(np.arange(leaves), group) for group in groups], int)
    tables = members @ np.eye(len(groups), dtype=int)[starts.cumsum(axis=1)]
    return float(np.mean(_adjusted_rand(tables)))


def leaf_order(merges: Floats) -> list[int]:
    """Order the leaves from left to right, with the branch of the earlier layers first."""
    leaves = len(merges) + 1
    branches = {leaf: [leaf] for leaf in range(leaves)}
    for step, pair in enumerate(merges[:, :2].astype(int).tolist()):
        first, second = sorted((branches.pop(node) for node in pair), key=min)
        branches[leaves + step] = first + second
    return branches.popitem()[1]


def runs(numbers: Iterable[int]) -> list[tuple[int, int]]:
    """Find the first and last of each run of consecutive numbers."""
    stretches = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    members = ([number for _, number in stretch] for _, stretch in stretches)
    return [(stretch[0], stretch[-1]) for stretch in members]


def name_layers(layers: Iterable[int]) -> str:
    """Write layer numbers as ranges, such as "2–4, 12"."""
    return ", ".join(f"{a}–{b}" if a < b else str(a) for a, b in runs(layers))
