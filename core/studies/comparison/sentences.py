"""What a comparison shows, in sentences computed from it."""

from typing import Any

import numpy as np

from ...figures.captions import decimals_for, dominated_by_dimensions, dominated_by_items
from ...measures.ranks import spearman_noise
from ...measures.similarity import FULL_NAMES
from .result import ComparisonResult


def match(result: ComparisonResult, first: int, second: int, measure: str, layer: int) -> str:
    def best_in(other: int) -> list[dict[Any, Any]]:
        found = result.matches(first, other, measure)
        return found[found["layer"] == layer].to_dict("records")

    if not (found := best_in(second)):
        return f"{FULL_NAMES[measure]} is undefined here: it needs more {result.unit}s that differ."
    best, decimals = found[0], decimals_for(result.block(first, second, measure))
    chance = f"{best['chance']:.{decimals}f}"
    if measure == "spearman":
        chance = f"0 ± {spearman_noise(result.word_count):.2f}"
    sentence = (
        f"Layer {layer} of {result.names[first]} is most like layer {best['match']} of "
        f"{result.names[second]}. {FULL_NAMES[measure]} is {best['value']:.{decimals}f}; shuffled "
        f"{result.unit}s give {chance}"
    )
    others = (at for at in range(len(result.models)) if at not in (first, second))
    for at in filter(result.is_untrained, others):
        for baseline in best_in(at):
            return f"{sentence}, and {result.names[at]} reaches {baseline['value']:.{decimals}f}."
    return f"{sentence}."


def ends(result: ComparisonResult, first: int, second: int, measure: str) -> list[str]:
    """Say how well the first and last layers are matched, and each layer by its own number."""
    block = result.block(first, second, measure)
    if np.isnan(block).any():
        return []
    decimals = decimals_for(block)
    sentence = (
        f"The best match for the first layer is {block[0].max():.{decimals}f}, and for the last "
        f"{block[-1].max():.{decimals}f}."
    )
    if result.layers(first) == result.layers(second):
        same = ", ".join(f"{value:.{decimals}f}" for value in block.diagonal())
        sentence += f" Each layer against the one with its number: {same}."
    return [sentence]


def dominance(result: ComparisonResult, *models: int) -> list[str]:
    """Warn of these models' layers that a few rows or dimensions dominate."""
    warnings = []
    for model in models:
        if found := result.outliers(model):
            layers = result.layers(model)
            own = [*dominated_by_items(found, layers, []), *dominated_by_dimensions(found, layers)]
            warnings += [f"{result.names[model]}: {warning}" for warning in own]
    return warnings


def summary(result: ComparisonResult) -> list[str]:
    """The first model against each of the others."""
    middle = result.middle_layer(0)
    return [
        f"{result.word_count:,} {result.unit}s. These are the matches of one middle layer; "
        "the screen and the JSON have every layer's.",
        *(match(result, 0, other, "unbiased", middle) for other in range(1, len(result.models))),
        *dominance(result, *range(len(result.models))),
    ]
