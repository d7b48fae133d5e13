"""Every layer's principal components at a glance."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ....figures import captions, maps, palette, widths
from ....figures.chart import Chart, layered
from ....figures.encodings import layer_table
from ....figures.figure import Figure, pick
from ....measures.stack import Cut
from ...items.charts import LABEL_TOOLTIP, item_tooltip, label_channels, sample
from ..result import LayersResult
from .projection import (
    Axes,
    dimension_points,
    scaling,
    status_colour,
    with_axis_names,
    word_points,
)

_MAX_POINTS = 17000
_SMALL, _WIDTH = 168, 1008
_SHRINK, _DROP = 0.82, 0.06  # Room for a panel's title, as shares of its side.


def small_multiples(
    result: LayersResult, axes: Axes, cut: Cut, followed: int | None, circles: bool
) -> Figure:
    """Every layer's word map or correlation circle. Each word map has a scale of its own."""
    layers, per_row = layer_table(cut), widths.fitted(_WIDTH) // _SMALL
    kept = sample(len(result.words), _MAX_POINTS // len(layers))
    kept = np.union1d(kept, np.flatnonzero(result.words["row"] == followed))
    if circles:
        table = pd.concat([dimension_points(result, layer, axes) for layer in result.layers])
    else:
        table = word_points(result, result.layers, axes)
    drawn = _placed_in_panels(table, len(layers), per_row, circles)
    if not circles:
        drawn = drawn[drawn.index.isin(kept)]
    shares = result.projections["explained"][:, list(axes)]
    panels = layers.assign(
        left=layers.index % per_row,
        top=layers.index // per_row,
        text=[
            f"Layer {n}  ·  {a:.0%}, {b:.0%}"
            for n, (a, b) in zip(result.layers, shares, strict=True)
        ],
    )
    chart = _panel_grid(result, panels, per_row, drawn, followed, circles)
    subtitle = f"Axis {axes[0] + 1} across, axis {axes[1] + 1} up, with their shares of variance"
    if not circles and len(kept) < len(result.words):
        subtitle += f"; a random {len(kept):,} {result.unit}s"
    name = "circles" if circles else "words"
    shown = "circles" if circles else f"{result.unit}s"
    title = alt.Title(f"Every layer's {shown}", subtitle=widths.wrapped(subtitle))
    titled = chart.properties(title=title)
    data = with_axis_names(table, axes)
    marks = f"Each point is a {result.unit}, coloured by its label. Each panel has its own scale."
    if circles:
        marks = "Lines: the correlations of the 20 dimensions best shown; orange if new among them."
    caption = (
        f"Principal component analysis of every layer's {scaling(result)} vectors. {subtitle}. "
        f"{marks} Frames: {captions.groups_of(cut)}."
    )
    return Figure(f"pca-{name}", "Small multiples", titled, data, caption)


def _placed_in_panels(
    table: pd.DataFrame, layers: int, per_row: int, circles: bool
) -> pd.DataFrame:
    """Add each point's `left` and `top` in the grid. The table has equally many for each layer."""
    places = []
    for at, points in enumerate(np.split(table[["x", "y"]].to_numpy(), layers)):
        frame = maps.Frame.around(np.array([[-1, -1], [1, 1]]) if circles else points, 1, 1)
        across, up = ((points - frame.centre) / frame.unit).T * _SHRINK
        places.append([at % per_row + across, at // per_row - up + _DROP])
    left, top = np.hstack(places)
    return table.assign(left=left, top=top)


def _panel_grid(
    result: LayersResult,
    panels: pd.DataFrame,
    per_row: int,
    points: pd.DataFrame,
    followed: int | None,
    circles: bool,
) -> Any:
    """One plot, a unit square to a layer: far quicker to draw than a plot for each."""
    rows = int(panels["top"].max()) + 1
    x_scale = alt.Scale(domain=[-0.5, per_row - 0.5], nice=False, zero=False)
    y_scale = alt.Scale(domain=[rows - 0.5, -0.5], nice=False, zero=False)
    position: dict[str, Any] = {
        "x": alt.X("left:Q", scale=x_scale, axis=None),
        "y": alt.Y("top:Q", scale=y_scale, axis=None),
    }
    panel = Chart(panels).encode(**position)
    stroke = alt.Stroke("colour:N", scale=None)
    marks = [
        panel.mark_point(shape="square", size=(_SMALL - 8) ** 2, opacity=1).encode(stroke=stroke),
        panel.mark_text(dy=15 - _SMALL / 2, fontSize=11).encode(text="text:N"),
    ]
    if circles:
        centres = panels.assign(top=panels["top"] + _DROP)
        size = (_SMALL * _SHRINK / maps.MARGIN) ** 2
        rings = Chart(centres).mark_point(size=size, stroke=palette.INK, opacity=0.2)
        spokes = points.merge(centres[["layer", "left", "top"]], on="layer", suffixes=("", "_0"))
        lines = Chart(spokes).mark_rule().encode(**position, x2="left_0:Q", y2="top_0:Q")
        tooltip: list[Any] = ["layer:Q", "dimension:Q", "cos2:Q"]
        marks += [
            rings.encode(**position),
            lines.encode(color=status_colour(True), tooltip=tooltip),
        ]
    else:
        # With `opacity`, each point would be an object of its own in a PDF.
        dots = Chart(points).mark_circle(size=9, opacity=1, fillOpacity=0.65, cursor="pointer")
        colour = label_channels(result)["color"]
        tooltip = [item_tooltip(result), LABEL_TOOLTIP, "layer:Q", "row:Q"]
        marks.append(dots.encode(**position, color=colour, tooltip=tooltip).add_params(pick("row")))
        ring = Chart(points[points["row"] == followed]).encode(**position)
        marks.append(ring.mark_point(size=70, stroke=palette.INK, opacity=1))
    return layered(*marks).properties(width=_SMALL * per_row, height=_SMALL * rows)
