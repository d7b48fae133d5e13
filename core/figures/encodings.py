"""Axes, colours and legends that look the same in every figure."""

from collections.abc import Iterable
from typing import Any

import altair as alt
import pandas as pd

from ..measures.stack import Cut
from . import maps, palette, widths


def legend_below(**options: Any) -> alt.Legend:
    return alt.Legend(orient="bottom", title=None, **options)


def legend_of_panels(**options: Any) -> alt.Legend:
    """On a phone it comes first, since panels stack there, and their foot is screens away."""
    return alt.Legend(orient="top" if widths.is_narrow() else "bottom", title=None, **options)


def layer_axis(layers: list[int], pixels: int, reverse: bool = False) -> dict[str, Any]:
    """The scale and axis of a position channel with a slot for each layer."""
    step = next(n for n in (1, 2, 4, 8, 16, len(layers)) if pixels * n / len(layers) >= 18)
    values = [layer for layer in layers if layer % step == 0]
    domain = [layers[0] - 0.5, layers[-1] + 0.5]
    ticks: dict[str, Any] = {"values": values, "tickCount": len(values), "labelOverlap": False}
    return {
        "scale": alt.Scale(domain=domain, nice=False, zero=False, reverse=reverse),
        "axis": alt.Axis(title="Layer", format="d", grid=False, **ticks),
    }


def group_colours(cut: Cut) -> dict[int, str]:
    """The colour of each layer's group."""
    colours = palette.repeated(palette.GROUPS, len(cut.groups))
    return {n: colour for group, colour in zip(cut.groups, colours, strict=True) for n in group}


def layer_table(cut: Cut) -> pd.DataFrame:
    """`layer`, its `group`, and the group's `colour`."""
    names, colours = cut.name_of, group_colours(cut)
    layers = sorted(names)
    columns = {"group": [names[n] for n in layers], "colour": [colours[n] for n in layers]}
    return pd.DataFrame({"layer": layers, **columns})


def named_rows(names: Iterable[str], title: str | None, pixels: int) -> tuple[list[str], alt.Y]:
    """The values of a column `row`, and the axis that lists these names in their order.

    Each value starts with its row's number, because two long names may shorten to the same.
    """
    rows = [f"{at:03}{maps.shorten(name, pixels)}" for at, name in enumerate(names)]
    axis = alt.Axis(
        title=title,
        labelOpacity=1,
        labelOverlap=False,
        labelFontSize=12,
        labelLimit=0,
        labelExpr="slice(datum.label, 3)",
    )
    return rows, alt.Y("row:N", sort=None, axis=axis, scale=alt.Scale(domain=rows))


def over_names(base: Any, rows: list[str]) -> Any:
    """An unseen mark over each name of `named_rows`, since an axis's labels take no clicks.

    `base` has the rows' axis and a tooltip.
    """
    width = max((maps.text_width(row[3:]) for row in rows), default=0)
    return base.mark_rect(opacity=0, cursor="pointer", aria=False).encode(
        x=alt.value(-width), x2=alt.value(0)
    )


def own_colour(field: str = "colour") -> alt.Color:
    """Use the colour that a column holds as it is, with no scale or legend."""
    return alt.Color(f"{field}:N", scale=None)
