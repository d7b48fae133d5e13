"""The adjacent-layer tree: average linkage on 1 - unbiased CKA, between neighbours only."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from ..arrays import Arrays, Floats
from .resampling import random_halves

_MAX_ITEMS = 1500
_MIN_ITEMS = 4  # For unbiased CKA.


def adjacent_tree(cka: Floats) -> Floats:
    """Build the tree, in the form of SciPy's linkage matrix.

    Two runs of layers can be closer than the pair that was joined before them. Their join is then
    put at that pair's height, so that a cut at any height gives groups.
    """
    distances = 1 - np.nan_to_num(cka)
    runs = [(leaf, slice(leaf, leaf + 1)) for leaf in range(len(cka))]
    gaps = np.diagonal(distances, 1).tolist()
    merges: list[tuple[int, int, float, int]] = []
    height = 0.0
    while gaps:
        at = int(np.argmin(gaps))
        (left, first), (right, last) = runs[at : at + 2]
        height = max(height, gaps.pop(at))
        runs[at : at + 2] = [(len(cka) + len(merges), slice(first.start, last.stop))]
        merges.append((left, right, height, last.stop - first.start))
        for gap in {at - 1, at} & set(range(len(gaps))):
            gaps[gap] = distances[runs[gap][1], runs[gap + 1][1]].mean()
    return np.array(merges, dtype=np.float64)


def cka_of_subsets(vectors: Floats | Sequence[Floats], subsets: Floats) -> Floats:
    """Unbiased CKA between layers on each row of 0s and 1s: (subsets, layers, layers)."""
    weights, size = subsets.T.astype(np.float32), subsets[0].sum()
    grams = []
    for matrix in vectors:
        centred = matrix - matrix.mean(axis=0, dtype=np.float64)
        centred = (centred / (np.abs(centred).max() or 1)).astype(np.float32)
        grams.append(centred @ centred.T)
        np.fill_diagonal(grams[-1], 0)
    row_sums = [(gram @ weights * weights).astype(np.float64) for gram in grams]
    # CKA normalises HSIC, the Hilbert-Schmidt independence criterion (Song et al., 2012, eq. 5).
    hsic = np.empty((len(subsets), len(grams), len(grams)))
    for a, b in combinations_with_replacement(range(len(grams)), 2):
        hsic[:, a, b] = hsic[:, b, a] = (
            ((grams[a] * grams[b]) @ weights * weights).sum(axis=0, dtype=np.float64)
            + row_sums[a].sum(axis=0) * row_sums[b].sum(axis=0) / ((size - 1) * (size - 2))
            - 2 * (row_sums[a] * row_sums[b]).sum(axis=0) / (size - 2)
        )
    self_hsic = hsic.diagonal(axis1=1, axis2=2)
    scale = np.sqrt(np.where(self_hsic > 0, self_hsic, np.nan))
    return hsic / (scale[:, :, None] * scale[:, None])


def resampled_trees(vectors: Floats | Sequence[Floats], seed: int) -> Arrays:
    """The merge order of the tree on random halves of the items, if there are enough of them.

    A bootstrap would repeat items, and bring back the bias that unbiased CKA removes.
    """
    chosen = np.random.default_rng(seed).permutation(len(vectors[0]))[:_MAX_ITEMS]
    if len(chosen) < 2 * _MIN_ITEMS:
        return {}
    halves = cka_of_subsets([m[chosen] for m in vectors], random_halves(len(chosen), seed))
    trees = [adjacent_tree(cka)[:, :2] for cka in halves]
    return {"adjacent_resampled": np.array(trees, dtype=np.int16)}
