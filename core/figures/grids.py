"""A heatmap over two numbered axes, such as layers and heads."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from . import palette
from .chart import Chart


def numbered_axis(field: str, title: str, count: int, pixels: float) -> dict[str, Any]:
    """A position channel's arguments, for the numbers from 1 to `count`."""
    step = -(-17 * count // int(pixels))
    values = list(range(step, count + 1, step))
    return {
        "shorthand": f"{field}:O",
        "scale": alt.Scale(domain=list(range(1, count + 1))),
        "axis": alt.Axis(
            title=title, values=values, labelAngle=0, labelOverlap=False, titleLimit=380
        ),
    }


def shaded(
    table: pd.DataFrame,
    position: Sequence[Any],
    value: str,
    number_format: str,
    tooltip: Sequence[Any],
    cell_width: float,
    height: float,
    least_range: float = 1e-6,
) -> list[Any]:
    """Draw the cells, and their numbers if those fit. Colours span the range of `value`."""
    known = table.dropna(subset=value)
    low, high = (known[value].min(), known[value].max()) if len(known) else (0.0, 1.0)
    low = min(low, high - least_range)
    texts = [f"{number:{number_format}}".replace("0.", ".") for number in known[value]]
    ink = palette.text_on_shades(known[value], low, high)
    base = Chart(known.assign(text=texts, ink=ink)).encode(*position, tooltip=list(tooltip))
    shades = palette.shades(low, high)
    legend = alt.Legend(
        title=None, gradientLength=height, gradientThickness=9, format=number_format, tickCount=5
    )
    marks = [base.mark_rect().encode(fill=alt.Fill(f"{value}:Q", scale=shades, legend=legend))]
    if cell_width >= 5.5 * max(map(len, texts), default=0) + 4:
        numbers = base.mark_text(fontSize=10)
        marks.append(numbers.encode(text="text:N", color=alt.Color("ink:N", scale=None)))
    return marks
