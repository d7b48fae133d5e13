"""What a comparison shows, in sentences computed from it."""

from textwrap import shorten
from typing import Any

import numpy as np

from ...figures.captions import decimals_for, dominated_by_dimensions, dominated_by_items
from ...measures.ranks import spearman_noise
from ...measures.similarity import FULL_NAMES
from .result import ALIKE, ComparisonResult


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
        f"With its closest layer in {result.names[second]}, the first layer of "
        f"{result.names[first]} has a similarity of {block[0].max():.{decimals}f}, and its last "
        f"layer {block[-1].max():.{decimals}f}."
    )
    if result.layers(first) == result.layers(second):
        same = ", ".join(f"{value:.{decimals}f}" for value in block.diagonal())
        sentence += f" Layer for layer, from the first, it is {same}."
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


def parting(result: ComparisonResult, first: int, second: int) -> str:
    """Where two models of one architecture start to differ."""
    table, layer = result.changes(first, second), result.parts_at(first, second)
    last = table.iloc[-1]
    token = f"the {last['token']} token"
    if layer is None:
        opening = "The two models end up alike."
    else:
        where = "" if table["cka"].iloc[layer - 1] < ALIKE else f" in {token}"
        opening = (
            f"The two models start to differ at layer {layer} of {len(table)}, where their "
            f"similarity{where} falls below {ALIKE}."
        )
        if (falls := table.set_index("layer")["cka"].diff().dropna()).min() < 0:
            steepest = falls.idxmin()
            opening += f" It falls most at layer {steepest}." if steepest != layer else ""
    similarity = f"In the last layer, their similarity (unbiased CKA) is {last['cka']:.2f}"
    if not last["token"]:
        return f"{opening} {similarity}."
    return (
        f"{opening} {similarity} over whole texts, and {last['head_cka']:.2f} in {token}, which "
        "the classifier reads."
    )


def _changes(result: ComparisonResult, first: int, second: int) -> list[str]:
    table, moved = result.changes(first, second), result.moved(first, second)[:5]
    token = table["token"].iloc[0]
    lines = [
        f"{result.names[first]} against {result.names[second]}: {parting(result, first, second)}",
        f"layer   CKA{f'  {token} token' if token else ''}",
    ]
    for row in table.to_dict("records"):
        head = f"  {row['head_cka']:>{len(token) + 6}.2f}" if token else ""
        lines.append(f"{row['layer']:>5}  {row['cka']:.2f}{head}")
    if len(moved):
        lines.append(
            f"The {result.unit}s that moved most (0 is no change, and 1 or more is unrelated):"
        )
    for row in moved.to_dict("records"):
        lines.append(f"  {row['moved']:.2f}  row {row['row']}: {shorten(row['text'], 200)}")
    return lines


def summary(result: ComparisonResult) -> list[str]:
    """The first model against each of the others."""
    lines = [f"{result.word_count:,} {result.unit}s. The screen and the JSON have every layer."]
    for other in range(1, len(result.models)):
        if len(result.changes(0, other)):
            lines += _changes(result, 0, other)
        else:
            lines.append(match(result, 0, other, "unbiased", result.middle_layer(0)))
            lines += ends(result, 0, other, "unbiased")
    return [*lines, *dominance(result, *range(len(result.models)))]
