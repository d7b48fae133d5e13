"""The heatmap of similarity between layers, with each layer's average above it."""

from itertools import product
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ..measures.groups import runs
from ..measures.similarity import FULL_NAMES, NAMES, average_similarity
from ..measures.stack import Cut, LayerStack
from . import captions, grids, marks, palette
from .encodings import DOTTED, OWN_COLOUR, group_colours, layer_table, tooltips, when
from .figure import Figure

_SIDE = 396
_CURVE_HEIGHT = 56


def similarity_heatmap(
    stack: LayerStack, measure: str, cut: Cut, side: int = _SIDE, with_curve: bool = True
) -> Figure:
    matrix, by_chance = stack.similarity[measure], captions.chance(stack, measure)
    chance = stack.similarity.get(f"{measure}_chance", np.zeros_like(matrix))
    table = pd.DataFrame(list(product(stack.layers, repeat=2)), columns=["layer", "other"])
    table = table.assign(value=matrix.ravel(), chance=chance.ravel())
    if with_curve:
        place = {"orient": "none", "legendX": side + 10, "legendY": _CURVE_HEIGHT + 10}
        curve = _curve(stack, measure, chance, cut, side)
        grid = _grid(stack, measure, table, cut, side, **place)
        subtitle = f"Chance, with the {stack.unit} shuffled: {by_chance}"
        title = alt.Title(NAMES[measure], subtitle=subtitle)
        chart = alt.concat(curve, grid, columns=1, spacing=10, bounds="flush", title=title)
        dashed = ", with chance dashed" if measure == "rv" else ""
        above = f" Above: each layer's mean similarity to the others{dashed}."
    else:
        chart = _grid(stack, measure, table, cut, side, title=NAMES[measure], titleOrient="right")
        above = ""
    caption = (
        f"{FULL_NAMES[measure]} between every two layers.{above} Outlines and colours: "
        f"{captions.groups_of(cut)}. With the {stack.unit} shuffled, chance gives {by_chance}."
    )
    data = table.rename(columns={"value": measure})
    return Figure(measure, f"{NAMES[measure]} between layers", chart, data, caption)


def _curve(stack: LayerStack, measure: str, chance: np.ndarray, cut: Cut, side: int) -> Any:
    table = layer_table(cut).assign(
        average=average_similarity(stack.similarity[measure]), chance=average_similarity(chance)
    )
    scale = alt.Scale(zero=False, padding=5, nice=False)
    y = alt.Y("average:Q", title="Average", scale=scale, axis=alt.Axis(tickCount=3))
    base = alt.Chart(table).encode(alt.X("layer:O", axis=None), y)
    tooltip = tooltips("layer:Q", "group:N", average=".6f", chance=".6f")
    layers = [
        base.mark_line(color=palette.NEUTRAL, strokeWidth=1.5),
        marks.dots(base, 55).encode(OWN_COLOUR, tooltip),
    ]
    # Chance is far below the other measures, and drawing it would flatten their curves.
    if measure == "rv":
        dashed = base.mark_line(color=palette.NEUTRAL, strokeDash=DOTTED, strokeWidth=1)
        layers.append(dashed.encode(alt.Y("chance:Q")))
    return marks.plot(layers, side, _CURVE_HEIGHT, "")


def _grid(
    stack: LayerStack, measure: str, table: pd.DataFrame, cut: Cut, side: int, **legend: Any
) -> Any:
    others = table["value"][table["layer"] != table["other"]]
    channels = [
        grids.numbered(alt.X, "layer", "Layer", stack.layers),
        grids.numbered(alt.Y, "other", "Layer", stack.layers),
        tooltips(
            "layer:Q",
            alt.Tooltip("other:Q", title="against layer"),
            alt.Tooltip("value:Q", title=NAMES[measure], format=".6f"),
            chance=".6f",
        ),
    ]
    form = f".{captions.decimals_for(others.to_numpy())}f"
    cells, numbers = grids.shaded(
        table, channels, "value", form, side, palette.limits(others), **legend
    )
    outlines = alt.Chart(_outlines(cut)).encode(
        alt.X("left:O", bandPosition=0),
        alt.X2("right:O", bandPosition=1),
        alt.Y("top:O", bandPosition=0),
        alt.Y2("bottom:O", bandPosition=1),
    )
    layers = [
        cells,
        numbers.encode(alt.OpacityValue(**when("datum.layer == datum.other", 0, 1))),
        outlines.mark_rect(filled=False, stroke="white", strokeWidth=5),
        outlines.mark_rect(filled=False, strokeWidth=3).encode(alt.Stroke("colour:N", scale=None)),
    ]
    return marks.plot(layers, side, side, "")


def _outlines(cut: Cut) -> pd.DataFrame:
    """Outline each group. One that is not a single run of layers has blocks off the diagonal."""
    colours = group_colours(cut)
    blocks = [
        (*across, *down, colours[group[0]])
        for group in cut.groups
        for across, down in product(runs(group), repeat=2)
    ]
    return pd.DataFrame(blocks, columns=["left", "right", "top", "bottom", "colour"])
