"""The sentences that go with the heatmap and the dendrogram of a stack of layers."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Arrays, Floats
from ..measures.groups import adjusted_rand, name_layers, runs
from ..measures.ranks import spearman_noise
from ..measures.similarity import FULL_NAMES, average_similarity
from ..measures.stack import Cut, LayerStack

_SATURATED = 0.95
TREES = {
    "adjacent": "the adjacent-layer tree",
    "ward": "Ward's method",
    "average": "average linkage",
}


def layers_named(layers: Sequence[int]) -> str:
    return f"{'layers' if len(layers) > 1 else 'layer'} {name_layers(layers)}"


def listed(cut: Cut) -> str:
    return " ".join(f"{{{name}}}" for name in cut.names)


def groups_of(cut: Cut) -> str:
    """For the caption of a figure that is coloured by group."""
    return f"the groups {listed(cut)}, from {TREES[cut.linkage]}"


def decimals_for(values: Floats) -> int:
    """Choose enough decimals to tell these values apart, however narrow their range."""
    spread = float(np.nanmax(values) - np.nanmin(values)) if np.isfinite(values).any() else 0
    return int(np.clip(1 - np.floor(np.log10(spread)), 2, 6)) if spread > 0 else 2


def _between_layers(matrix: Floats) -> Floats:
    return matrix[np.triu_indices(len(matrix), 1)]


def _range(values: Floats, decimals: int) -> str:
    low, high = (f"{value:.{decimals}f}" for value in (values.min(), values.max()))
    return low if low == high else f"{low} to {high}"


def chance(stack: LayerStack, measure: str) -> str:
    if measure == "spearman":
        return f"0 ± {spearman_noise(stack.item_count):.2f}"
    levels = _between_layers(stack.similarity[f"{measure}_chance"])
    if np.isnan(levels).any():
        return "undefined"
    return _range(levels, decimals_for(_between_layers(stack.similarity[measure])))


def similarity(stack: LayerStack, measure: str) -> str:
    if stack.is_constant:
        return f"The {stack.unit}' vectors are identical, so the layers cannot be compared."
    pairs = _between_layers(stack.similarity[measure])
    if np.isnan(pairs).any():
        return f"{FULL_NAMES[measure]} is undefined here: it needs more {stack.unit} that differ."
    sentence = (
        f"{FULL_NAMES[measure]} between layers runs from {_range(pairs, decimals_for(pairs))}; "
        f"with the {stack.unit} shuffled, chance gives {chance(stack, measure)}."
    )
    if len(stack.layers) > 2:
        least_alike = stack.layers[average_similarity(stack.similarity[measure]).argmin()]
        sentence = f"Layer {least_alike} is the least like the others. {sentence}"
    if measure == "rv" and pairs.min() > _SATURATED:
        sentence += " RV is close to 1 everywhere, so CKA tells these layers apart better."
    return sentence


def groups(stack: LayerStack, cut: Cut) -> str:
    if stack.is_constant:
        return f"The {stack.unit}' vectors are identical, so these groups describe only one vector."
    if len(cut.groups) in (1, len(stack.layers)):
        return f"This cut gives {listed(cut)}, as it would on any {stack.unit}."
    sentence = f"The layers fall into {len(cut.groups)} groups: {listed(cut)}."
    if (shares := stack.stability(cut)) is None:
        return sentence
    weakest = int(np.argmin(shares))
    if shares[weakest] == 1:
        return f"{sentence} Every group is found again in every resample of the {stack.unit}."
    return (
        f"{sentence} Group {{{cut.names[weakest]}}} is the least certain: it is found again in "
        f"{shares[weakest]:.0%} of resamples of the {stack.unit}."
    )


def agreement_of_trees(stack: LayerStack, cut: Cut) -> list[str]:
    """Say how far the other two trees give the same groups, unless any tree would.

    Groups are similar if their index is nearer to 1 than to chance.
    """
    if stack.is_constant or len(cut.groups) in (1, len(stack.layers)):
        return []
    by_chance, findings = stack.agreement_by_chance(cut), []
    for linkage in (linkage for linkage in TREES if linkage != cut.linkage):
        index = adjusted_rand(cut.groups, stack.cut(linkage, len(cut.groups)).groups)
        kind = "similar" if index > (1 + by_chance) / 2 else "different"
        findings.append(
            f"{TREES[linkage]} finds {'the same' if index == 1 else kind} groups ({index:.2f})"
        )
    return [
        f"Of the other two methods, {', and '.join(findings)}. Each figure is an adjusted Rand "
        f"index, which is 1 for the same groups and {by_chance:.2f} for random blocks of layers."
    ]


def split_groups(cut: Cut) -> list[str]:
    """Warn of any group whose layers are not adjacent."""
    named = zip(cut.groups, cut.names, strict=True)
    if not (split := [f"{{{name}}}" for group, name in named if len(runs(group)) > 1]):
        return []
    return [
        f"This tree joins layers that are not adjacent: {' '.join(split)}. It sees only each "
        "layer's mean vector, whose length or direction can match by accident. Resampling would "
        "not reveal that."
    ]


def dominated_by_items(outliers: Arrays, layers: Sequence[int], names: Sequence[str]) -> list[str]:
    """Warn of the layers in which a few items hold most of the variance. `names` may be empty."""
    if not len(found := np.flatnonzero(outliers["few_items"])):
        return []
    counts, worst = outliers["items"][found], found[outliers["items"][found].argmin()]
    top = outliers["top_items"][worst, : counts.min()].tolist() if names else []
    examples = f" (such as {', '.join(f'“{names[at][:40]}”' for at in top)})" if names else ""
    return [
        f"In {layers_named(np.take(layers, found).tolist())}, only {_range(counts, 0)} of the rows"
        f"{examples} hold over half of the variance. They can decide any measure of it."
    ]


def dominated_by_dimensions(outliers: Arrays, layers: Sequence[int]) -> list[str]:
    if not len(found := np.flatnonzero(outliers["few_dimensions"])):
        return []
    return [
        f"In {layers_named(np.take(layers, found).tolist())}, only "
        f"{_range(outliers['dimensions'][found], 0)} of the dimensions hold over half of the "
        "variance. CKA, RV and k-means on raw vectors mostly describe those."
    ]
