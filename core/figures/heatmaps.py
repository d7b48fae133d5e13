"""The heatmap of similarity between layers, with each layer's average above it."""

from itertools import product
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ..measures.groups import runs
from ..measures.similarity import FULL_NAMES, NAMES, average_similarity
from ..measures.stack import Cut, LayerStack
from . import captions, palette
from .chart import Chart, in_panels, layered
from .encodings import group_colours, layer_axis, layer_table, own_colour
from .figure import Figure

_SIDE = 396
_CURVE_HEIGHT = 56


def similarity_heatmap(
    stack: LayerStack, measure: str, cut: Cut, side: int = _SIDE, with_curve: bool = True
) -> Figure:
    matrix = stack.similarity[measure]
    chance = stack.similarity.get(f"{measure}_chance", np.zeros_like(matrix))
    table = pd.DataFrame(list(product(stack.layers, repeat=2)), columns=["layer", "other"])
    table = table.assign(value=matrix.ravel(), chance=chance.ravel())
    subtitle = f"Chance, with the {stack.unit} shuffled: {captions.chance(stack, measure)}"
    title = alt.Title(NAMES[measure], subtitle=subtitle)
    chart, above = _grid(stack, measure, table, cut, side, with_curve), ""
    if with_curve:
        curve = _curve(stack, measure, chance, cut, side)
        chart = in_panels(curve, chart, columns=1, spacing=10, bounds="flush").properties(
            title=title
        )
        dashed = ", with chance dashed" if measure == "rv" else ""
        above = f" Above: each layer's mean similarity to the others{dashed}."
    description = f"{NAMES[measure]} between layers"
    caption = (
        f"{FULL_NAMES[measure]} between every two layers.{above} Outlines and colours: "
        f"{captions.groups_of(cut)}. With the {stack.unit} shuffled, chance gives "
        f"{captions.chance(stack, measure)}."
    )
    return Figure(measure, description, chart, table.rename(columns={"value": measure}), caption)


def _curve(stack: LayerStack, measure: str, chance: np.ndarray, cut: Cut, side: int) -> Any:
    table = layer_table(cut).assign(
        average=average_similarity(stack.similarity[measure]), chance=average_similarity(chance)
    )
    x = alt.X("layer:Q", scale=layer_axis(stack.layers, side)["scale"], axis=None)
    y = alt.Y("average:Q", title="Average", scale=alt.Scale(zero=False, padding=5, nice=False))
    base = Chart(table).encode(x=x, y=y.axis(tickCount=3))
    marks = [
        base.mark_line(color=palette.NEUTRAL, strokeWidth=1.5),
        base.mark_circle(size=55, opacity=1).encode(
            color=own_colour(),
            tooltip=[
                "layer:Q",
                "group:N",
                alt.Tooltip("average:Q", format=".6f"),
                alt.Tooltip("chance:Q", format=".6f"),
            ],
        ),
    ]
    # Chance is far below the other measures, and drawing it would flatten their curves.
    if measure == "rv":
        dashed = base.mark_line(color=palette.NEUTRAL, strokeDash=[3, 3], strokeWidth=1)
        marks.insert(0, dashed.encode(y="chance:Q"))
    return layered(*marks).properties(width=side, height=_CURVE_HEIGHT)


def _grid(
    stack: LayerStack, measure: str, table: pd.DataFrame, cut: Cut, side: int, is_under_curve: bool
) -> Any:
    between = table["value"][table["layer"] != table["other"]].dropna().to_numpy()
    low, high = (float(between.min()), float(between.max())) if len(between) else (0.0, 1.0)
    low = min(low, high - 1e-6)
    decimals = captions.decimals_for(between)
    cells = table.assign(
        left=table["layer"] - 0.5,
        right=table["layer"] + 0.5,
        top=table["other"] - 0.5,
        bottom=table["other"] + 0.5,
        text=[f"{value:.{decimals}f}".replace("0.", ".") for value in table["value"]],
        ink=palette.text_on_shades(table["value"], low, high),
    ).dropna()
    along, down = layer_axis(stack.layers, side), layer_axis(stack.layers, side, reverse=True)
    box: dict[str, Any] = {"x": alt.X("left:Q", **along), "y": alt.Y("top:Q", **down)}
    box |= {"x2": alt.X2("right:Q"), "y2": alt.Y2("bottom:Q")}
    legend = alt.Legend(
        title=None if is_under_curve else NAMES[measure],
        titleOrient="right",
        orient="none",
        legendX=side + 10,
        legendY=_CURVE_HEIGHT + 10 if is_under_curve else 0,
        gradientLength=side,
        gradientThickness=9,
        format=f".{decimals}f",
        tickCount=5,
    )
    tooltip = [
        "layer:Q",
        alt.Tooltip("other:Q", title="against layer"),
        alt.Tooltip("value:Q", title=NAMES[measure], format=".6f"),
        alt.Tooltip("chance:Q", format=".6f"),
    ]
    fill = alt.Fill("value:Q", scale=palette.shades(low, high), legend=legend)
    marks = [Chart(cells).mark_rect().encode(**box, fill=fill, tooltip=tooltip)]
    if side / len(stack.layers) >= 6.5 * decimals + 7:
        numbers = Chart(cells).transform_filter(alt.datum.layer != alt.datum.other)
        marks.append(
            numbers.mark_text(fontSize=10).encode(
                x="layer:Q", y="other:Q", text="text:N", color=own_colour("ink"), tooltip=tooltip
            )
        )
    outlines = Chart(_outlines(cut)).encode(**box)
    marks.append(outlines.mark_rect(filled=False, stroke="white", strokeWidth=5))
    coloured = outlines.mark_rect(filled=False, strokeWidth=3)
    marks.append(coloured.encode(stroke=alt.Stroke("colour:N", scale=None)))
    return layered(*marks).properties(width=side, height=side)


def _outlines(cut: Cut) -> pd.DataFrame:
    """Outline each group. One that is not a single run of layers has blocks off the diagonal."""
    colours = group_colours(cut)
    blocks = [
        (across[0] - 0.5, across[1] + 0.5, down[0] - 0.5, down[1] + 0.5, colours[group[0]])
        for group in cut.groups
        for across, down in product(runs(group), repeat=2)
    ]
    return pd.DataFrame(blocks, columns=["left", "right", "top", "bottom", "colour"])
