"""Heatmaps with a cell for each head of each layer."""

from typing import Any

import altair as alt
import pandas as pd

from ....figures import grids
from ....figures.chart import layered
from ....figures.figure import Figure, pick
from ....measures.association import MEASURES

_SIDE = 408
_LEAST_RANGE = 0.3  # Or two heads that hardly differ would be white and darkest blue.
_TOOLTIP = [
    "layer:Q",
    "head:Q",
    alt.Tooltip("r:Q", format=".4f"),
    alt.Tooltip("special:Q", title="on special tokens", format=".1%"),
    alt.Tooltip("first_position:Q", title="on the first position", format=".1%"),
]


def _heatmap(table: pd.DataFrame, value: str, number_format: str, title: alt.Title) -> Any:
    layers, heads = int(table["layer"].max()), int(table["head"].max())
    width, height = min(_SIDE, 120 * heads), min(_SIDE, 120 * layers)
    position = (
        alt.X(**grids.numbered_axis("head", "Head", heads, width)),
        alt.Y(**grids.numbered_axis("layer", "Layer", layers, height)),
    )
    shades, *numbers = grids.shaded(
        table, position, value, number_format, _TOOLTIP, width / heads, height, _LEAST_RANGE
    )
    chart = layered(shades.add_params(pick("layer", "head")), *numbers)
    return chart.properties(width=width, height=height, title=title)


def correlation(table: pd.DataFrame, baselines: pd.Series, measure: str, window: int) -> Figure:
    """`table` is from `head_table`, and `baselines` is the same window's row of `correlations`."""
    subtitle = f"Untrained: {baselines['untrained']:.2f}"
    if pd.notna(baselines["frequency"]):
        subtitle += f"; frequency alone: {baselines['frequency']:.2f}"
    title = alt.Title(f"{MEASURES[measure]} with counts within {window}", subtitle=subtitle)
    return Figure(
        f"{measure}-by-head", "Correlation by head", _heatmap(table, "r", ".2f", title), table
    )


def set_aside(table: pd.DataFrame) -> Figure:
    both = table.assign(aside=table["special"] + table["first_position"])
    title = alt.Title("Attention set aside", subtitle="On special tokens and the first position")
    return Figure("set-aside", "Attention set aside", _heatmap(both, "aside", ".0%", title), both)
