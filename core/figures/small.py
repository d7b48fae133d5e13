"""Charts small enough for Home: a score's line or bar, beside those of its baselines."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from . import marks, palette
from .encodings import DASHED, DOTTED, OWN_COLOUR, SOLID, line_styles, named_rows, tooltips

WIDTH, HEIGHT = 255, 130
_STYLES = ((palette.ACCENT, SOLID), (palette.NEUTRAL, DASHED), (palette.NEUTRAL, DOTTED))


def lines(table: pd.DataFrame, x: alt.X, y: alt.Y, series: Sequence[str]) -> Any:
    """`table` has a column `series`. The first is the score, and the others its baselines."""
    styles = dict(zip(series, _STYLES, strict=False))
    colour, dash = line_styles(styles, labelFontSize=11, symbolSize=200, columnPadding=5)
    base = alt.Chart(table).encode(x, y, colour)
    points = marks.dots(base, 22).encode(tooltips(*(f"{name}:N" for name in table)))
    return marks.plot([base.mark_line().encode(dash), points], WIDTH, HEIGHT, "")


def bars(shares: Mapping[str, float], title: str) -> Any:
    """The first share is the score, and the others its baselines."""
    rows, y = named_rows(shares, None, 110)
    colours = [palette.ACCENT, *[palette.NEUTRAL] * (len(rows) - 1)]
    table = pd.DataFrame({"row": rows, "share": list(shares.values()), "colour": colours})
    scale = alt.Scale(domain=[0, 1.25 * max(shares.values())], nice=False)
    x = alt.X("share:Q", scale=scale, title=title, axis=alt.Axis(format=".0%", tickCount=4))
    base = alt.Chart(table).encode(x, y)
    numbers = base.mark_text(align="left", dx=4).encode(alt.Text("share:Q", format=".1%"))
    layers = [base.mark_bar(size=22).encode(OWN_COLOUR), numbers]
    return marks.plot(layers, WIDTH - 45, HEIGHT + 20, "")
