"""A heatmap over two numbered axes, such as layers and heads."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from . import palette
from .encodings import OWN_INK, TEXT


def numbered(
    channel: type[alt.X | alt.Y], field: str, title: str, numbers: Iterable[int], gap: float = 0
) -> Any:
    """An axis with a cell for each number. Vega-Lite leaves out the labels that do not fit."""
    axis = alt.Axis(title=title, labelAngle=0, labelOverlap=True, labelSeparation=4, titleLimit=380)
    return channel(f"{field}:O", scale=alt.Scale(domain=list(numbers), paddingInner=gap), axis=axis)


def up_to(count: int) -> range:
    return range(1, int(count) + 1)


def shaded(
    table: pd.DataFrame,
    channels: Sequence[Any],
    value: str,
    number_format: str,
    height: float,
    limits: tuple[float, float] | None = None,
    **legend: Any,
) -> tuple[Any, Any]:
    """The cells, and their numbers, which show if they fit. Colours span `limits`, or all values.

    `channels` are the two axes and the tooltip.
    """
    known = table.dropna(subset=value)
    low, high = limits or palette.limits(known[value])
    texts = [re.sub(r"\b0\.", ".", f"{number:{number_format}}") for number in known[value]]
    ink = np.where(known[value] > (low + high) / 2, "#FFFFFF", "#111111")
    base = alt.Chart(known.assign(text=texts, ink=ink)).encode(*channels)
    domain = np.linspace(low, high, len(palette.SEQUENTIAL)).tolist()
    shades = alt.Scale(domain=domain, range=list(palette.SEQUENTIAL), clamp=True)
    legend = {"title": None, "format": number_format, "tickCount": 5, **legend}
    key = alt.Legend(gradientLength=height, gradientThickness=9, **legend)
    needed = 5.5 * max(map(len, texts), default=0) + 3
    columns, rows = (len(axis["scale"].domain) for axis in channels[:2])
    size = alt.expr(f"width / {columns} >= {needed} && {height / rows} >= 11 ? 10 : 0")
    return (
        base.mark_rect().encode(alt.Fill(f"{value}:Q", scale=shades, legend=key)),
        base.mark_text(fontSize=size, aria=False).encode(TEXT, OWN_INK),
    )


def outlined(cells: pd.DataFrame, position: Sequence[Any], width: float = 1.5) -> Any:
    outline = alt.Chart(cells).encode(*position)
    return outline.mark_rect(filled=False, stroke=palette.HIGHLIGHT, strokeWidth=width)
