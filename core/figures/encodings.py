"""Axes, colours, legends and tooltips that look the same in every figure."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from ..measures.stack import Cut
from . import maps, palette

Dash = list[float]
SOLID: Dash = [1, 0]
DASHED: Dash = [6, 3]
DOTTED: Dash = [2, 3]
OWN_COLOUR, OWN_FILL = alt.Color("colour:N", scale=None), alt.Fill("colour:N", scale=None)
"""The colour that the column `colour` holds, with no scale or legend."""
OWN_INK, TEXT = alt.Color("ink:N", scale=None), alt.Text("text:N")


def tooltips(*fields: str | alt.Tooltip, **numbers: str) -> list[alt.Tooltip]:
    """List some fields as they are, then some columns of `numbers`, each with its format."""
    plain = [alt.Tooltip(field) if isinstance(field, str) else field for field in fields]
    return plain + [alt.Tooltip(f"{name}:Q", format=form) for name, form in numbers.items()]


def between(low: float, high: float) -> alt.Scale:
    return alt.Scale(domain=[low, high], nice=False, zero=False)


def when(test: Any, value: Any, otherwise: Any) -> dict[str, Any]:
    """The arguments of a channel such as `alt.OpacityValue` that depends on a test."""
    return {"value": otherwise, "condition": {"test": test, "value": value}}


def legend_below(**options: Any) -> alt.Legend:
    return alt.Legend(**{"orient": "bottom", "title": None, **options})


def colour_by(
    field: str, names: Sequence[Any], colours: Sequence[str] = palette.CATEGORIES, **legend: Any
) -> alt.Color:
    scale = palette.scale(names, colours)
    return alt.Color(f"{field}:N", scale=scale, legend=legend_below(symbolOpacity=1, **legend))


def dash_by(field: str, dashes: Mapping[str, Dash], **legend: Any) -> alt.StrokeDash:
    scale = alt.Scale(domain=list(dashes), range=list(dashes.values()))
    key = legend_below(symbolStrokeColor=palette.INK, symbolSize=500, **legend)
    return alt.StrokeDash(f"{field}:N", scale=scale, legend=key)


def line_styles(styles: Mapping[str, tuple[str, Dash]], **legend: Any) -> list[Any]:
    """Give each name in the column `series` its colour and its dash, in one legend."""
    colours, dashes = zip(*styles.values(), strict=True)
    key = legend_below(**{"symbolType": "stroke", "symbolSize": 300, "labelLimit": 200, **legend})
    return [
        alt.Color("series:N", scale=palette.scale(list(styles), colours), legend=key),
        alt.StrokeDash("series:N", scale=palette.scale(list(styles), dashes), legend=key),
    ]


def point_styles(
    field: str, colours: Mapping[Any, str], shapes: Sequence[str] = palette.SHAPES, **legend: Any
) -> list[Any]:
    """A colour, and a shape too, for when the colours run out or cannot be told apart."""
    names, key = list(colours), None
    if names != [palette.NO_LABEL]:
        key = legend_below(symbolOpacity=1, **legend)
    return [
        alt.Color(f"{field}:N", scale=palette.scale(names, list(colours.values())), legend=key),
        alt.Shape(f"{field}:N", scale=palette.scale(names, shapes), legend=key),
    ]


def layer_axis(layers: Sequence[int], field: str = "layer", title: str = "Layer") -> alt.X:
    """A slot for each layer. Vega-Lite leaves out the numbers that do not fit."""
    axis = alt.Axis(
        values=list(layers), tickCount=len(layers), format="d", grid=False, labelSeparation=4
    )
    scale = between(layers[0] - 0.5, layers[-1] + 0.5)
    return alt.X(f"{field}:Q", scale=scale, axis=axis, title=title)


def group_colours(cut: Cut) -> dict[int, str]:
    """The colour of each layer's group."""
    colours = palette.repeated(palette.GROUPS, len(cut.groups))
    return {n: colour for group, colour in zip(cut.groups, colours, strict=True) for n in group}


def layer_table(cut: Cut) -> pd.DataFrame:
    """`layer`, its `group`, and the group's `colour`."""
    names, colours = cut.name_of, group_colours(cut)
    rows = [(layer, names[layer], colours[layer]) for layer in sorted(names)]
    return pd.DataFrame(rows, columns=["layer", "group", "colour"])


def named_rows(
    names: Iterable[str], title: str | None, pixels: int, **axis: Any
) -> tuple[list[str], alt.Y]:
    """The values of a column `row`, and the axis that lists these names in their order.

    Each value starts with its row's number, because two long names may shorten to the same.
    """
    rows = [f"{at:03}{maps.shorten(name, pixels)}" for at, name in enumerate(names)]
    labels = alt.Axis(
        title=title,
        labelOpacity=1,
        labelOverlap=False,
        labelFontSize=12,
        labelLimit=0,
        labelExpr="slice(datum.label, 3)",
        **axis,
    )
    return rows, alt.Y("row:N", sort=None, axis=labels, scale=alt.Scale(domain=rows))


def over_names(base: Any, rows: list[str]) -> Any:
    """An unseen mark over each name of `named_rows`, since an axis's labels take no clicks.

    `base` has the rows' axis and a tooltip.
    """
    width = max((maps.text_width(row[3:]) for row in rows), default=0)
    unseen = base.mark_rect(opacity=0, cursor="pointer", aria=False)
    return unseen.encode(alt.XValue(-width), alt.X2Value(0))
