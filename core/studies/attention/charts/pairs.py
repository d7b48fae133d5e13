"""A word's partners, and the pairs on which attention and counts differ most."""

from typing import Any

import altair as alt
import pandas as pd

from ....figures import maps, palette
from ....figures.chart import Chart
from ....figures.figure import Figure, pick

ROWS = 14
_HEIGHT = 266
_MEASURES = {"attention": "attention", "count": "co-occurrence"}


def _names(texts: list[str], title: str) -> alt.Y:
    """Each text starts with its row's number, because two long ones may shorten to the same."""
    axis = alt.Axis(
        title=title,
        labelOpacity=1,
        labelOverlap=False,
        labelFontSize=12,
        labelExpr="slice(datum.label, 2)",
    )
    return alt.Y("name:N", sort=None, axis=axis, scale=alt.Scale(domain=texts))


def _numbered(texts: Any, pixels: int) -> list[str]:
    return [f"{at:02}{maps.shorten(text, pixels)}" for at, text in enumerate(texts)]


def top_partners(partners: pd.DataFrame, by: str, beyond_frequency: bool) -> Figure:
    """`by` is "attention" or "count". A partner that only this list has stands out."""
    suffix = "_residual" if beyond_frequency else ""
    tops = {name: partners[partners[name] > 0].nlargest(ROWS, name + suffix) for name in _MEASURES}
    own = tops.pop(by)
    shared = own["partner"].isin(tops.popitem()[1]["partner"])
    drawn = own.assign(
        name=_numbered(own["partner"], 70),
        colour=shared.map({True: palette.NEUTRAL, False: palette.ACCENT}),
    )
    title = "Standardised residual" if beyond_frequency else by.capitalize()
    chart = (
        Chart(drawn)
        .mark_bar(cursor="pointer")
        .encode(
            x=alt.X(f"{by}{suffix}:Q", title=title).axis(tickCount=3, format="~s"),
            y=_names(drawn["name"].tolist(), "Partner"),
            color=alt.Color("colour:N", scale=None),
            tooltip=[
                "partner:N",
                "attention:Q",
                "count:Q",
                "attention_residual:Q",
                "count_residual:Q",
            ],
        )
        .add_params(pick("word", "partner"))
    )
    word = maps.shorten(partners["word"].iloc[0], 60) if len(partners) else ""
    heading = alt.Title(f"“{word}” by {_MEASURES[by]}", subtitle="Blue: only in this list")
    sized = chart.properties(width=140, height=_HEIGHT, title=heading)
    return Figure(f"partners-by-{by}", f"Partners by {_MEASURES[by]}", sized, partners)


def extreme_pairs(pairs: pd.DataFrame, kind: str) -> Figure:
    """`kind` is "favoured" or "neglected"."""
    drawn = pairs.assign(name=_numbered(pairs["word"] + "  +  " + pairs["partner"], 120), even=1)
    scale = alt.Scale(type="log", base=2, nice=False, padding=8)
    axis = alt.Axis(title="Share of attention ÷ of counts", format=".2~r", tickCount=4)
    base = Chart(drawn).encode(
        x=alt.X("ratio:Q", scale=scale, axis=axis),
        y=_names(drawn["name"].tolist(), "Pair"),
        tooltip=["word:N", "partner:N", "count:Q", "attention:Q", "ratio:Q", "untrained_ratio:Q"],
    )
    colour = palette.CATEGORIES[2 if kind == "favoured" else 5]
    bars = base.mark_bar(color=colour, cursor="pointer").encode(x2="even:Q")
    baseline = base.mark_tick(color=palette.INK, thickness=2, orient="vertical", opacity=1)
    chart = alt.layer(
        bars.add_params(pick("word", "partner")), baseline.encode(x="untrained_ratio:Q")
    )
    heading = alt.Title(f"Most {kind}, of all pairs", subtitle="Ticks: the untrained model")
    sized = chart.properties(width=160, height=_HEIGHT, title=heading)
    return Figure(f"{kind}-pairs", f"{kind.capitalize()} pairs", sized, pairs)
