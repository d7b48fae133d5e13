"""Charts small enough for Home: a score's line or bar, beside those of its baselines."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from . import palette
from .chart import Chart, layered
from .encodings import legend_below, named_rows

WIDTH, HEIGHT = 255, 130
_DASHES: list[list[float]] = [[1, 0], [6, 3], [1.5, 3]]


def lines(table: pd.DataFrame, x: alt.X, y: alt.Y, series: Sequence[str]) -> Any:
    """`table` has a column `series`. The first is the score, and the others its baselines."""
    legend = legend_below(labelFontSize=11, symbolSize=200, symbolType="stroke", columnPadding=5)
    colours = palette.scale(series, [palette.ACCENT, palette.NEUTRAL, palette.NEUTRAL])
    dashes = alt.Scale(domain=list(series), range=_DASHES[: len(series)])
    base = Chart(table).encode(x, y, alt.Color("series:N", scale=colours, legend=legend))
    return layered(
        base.mark_line().encode(alt.StrokeDash("series:N", scale=dashes, legend=legend)),
        base.mark_circle(size=22, opacity=1).encode(tooltip=[f"{name}:N" for name in table]),
    ).properties(width=WIDTH, height=HEIGHT)


def bars(shares: Mapping[str, float], title: str) -> Any:
    """The first share is the score, and the others its baselines."""
    rows, y = named_rows(shares, None, 110)
    colours = [palette.ACCENT, *[palette.NEUTRAL] * (len(rows) - 1)]
    table = pd.DataFrame({"row": rows, "share": list(shares.values()), "colour": colours})
    scale = alt.Scale(domain=[0, 1.25 * max(shares.values())], nice=False)
    base = Chart(table).encode(
        alt.X("share:Q", scale=scale, title=title).axis(format=".0%", tickCount=4), y
    )
    return layered(
        base.mark_bar(size=22).encode(color=alt.Color("colour:N", scale=None)),
        base.mark_text(align="left", dx=4).encode(text=alt.Text("share:Q", format=".1%")),
    ).properties(width=WIDTH - 45, height=HEIGHT + 20)
