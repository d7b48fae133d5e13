"""The sentences that go with the heatmap and the dendrogram of a stack of layers."""

import numpy as np

from ..arrays import Floats
from ..measures.ranks import spearman_noise
from ..measures.similarity import FULL_NAMES, average_similarity
from ..measures.stack import Cut, LayerStack

_SATURATED = 0.95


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
        sentence += f" Layer {least_alike} is the least like the others."
    if measure == "rv" and pairs.min() > _SATURATED:
        sentence += " RV is close to 1 everywhere, so CKA tells these layers apart better."
    return sentence


def groups(stack: LayerStack, cut: Cut) -> str:
    if stack.is_constant:
        return f"The {stack.unit}' vectors are identical, so these groups describe only one vector."
    shares = stack.stability(cut)
    listed = " ".join(f"{{{name}}}" for name in cut.names)
    if len(cut.groups) in (1, len(stack.layers)):
        return f"This cut gives {listed}, as it would on any {stack.unit}."
    weakest = int(np.argmin(shares))
    if shares[weakest] == 1:
        stability = f"Every group is found again in every resample of the {stack.unit}."
    else:
        stability = (
            f"The least stable, {{{cut.names[weakest]}}}, is found again in "
            f"{shares[weakest]:.0%} of resamples of the {stack.unit}."
        )
    return f"The cut gives {len(cut.groups)} groups: {listed}. {stability}"
