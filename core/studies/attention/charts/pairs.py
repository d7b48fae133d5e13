"""A word's partners, and the pairs on which attention and counts differ most."""

from itertools import chain

import altair as alt
import numpy as np
import pandas as pd

from ....figures import maps, palette
from ....figures.chart import Chart, layered
from ....figures.encodings import named_rows, over_names
from ....figures.figure import Figure, pick
from ..analysis.pairs import MEASURE_NAMES, best_partners

ROWS = 14
_HEIGHT = 266


def top_partners(partners: pd.DataFrame, by: str, beyond_frequency: bool) -> Figure:
    """`by` is "attention" or "count". A partner that only this list has stands out."""
    suffix = "_residual" if beyond_frequency else ""
    measures = [name for name in MEASURE_NAMES if name in partners]
    tops = {name: best_partners(partners, name, beyond_frequency)[:ROWS] for name in measures}
    places = tops.pop(by)
    own, shared = partners.iloc[places], np.isin(places, list(chain(*tops.values())))
    rows, names = named_rows(own["partner"], "Partner", 110)
    drawn = own.assign(row=rows, colour=np.where(shared, palette.NEUTRAL, palette.ACCENT))
    title = "Standardised residual" if beyond_frequency else by.capitalize()
    numbers = (f"{name}{end}:Q" for end in ("", "_residual") for name in measures)
    base = Chart(drawn).encode(y=names, tooltip=["partner:N", *numbers])
    bars = base.mark_bar(cursor="pointer").encode(
        x=alt.X(f"{by}{suffix}:Q", title=title, axis=alt.Axis(tickCount=3, format=",~r")),
        color=alt.Color("colour:N", scale=None),
    )
    chart = layered(bars.add_params(pick("word", "partner")), over_names(base, rows))
    word = maps.shorten(partners["word"].iloc[0], 90) if len(partners) else ""
    heading = alt.Title(
        f"“{word}” by {MEASURE_NAMES[by]}", subtitle="Blue: only in this list" if tops else ""
    )
    sized = chart.properties(width=130 if tops else 280, height=_HEIGHT, title=heading)
    return Figure(f"partners-by-{by}", f"Partners by {MEASURE_NAMES[by]}", sized, partners)


def extreme_pairs(pairs: pd.DataFrame, kind: str) -> Figure:
    """`kind` is "favoured" or "neglected"."""
    rows, names = named_rows(pairs["word"] + " + " + pairs["partner"], "Pair", 190)
    drawn = pairs.assign(row=rows, even=1)
    scale = alt.Scale(type="log", base=2, nice=False, padding=8)
    axis = alt.Axis(title="Share of attention ÷ of counts", format=".2~r", tickCount=4)
    base = Chart(drawn).encode(
        x=alt.X("ratio:Q", scale=scale, axis=axis),
        y=names,
        tooltip=["word:N", "partner:N", "count:Q", "attention:Q", "ratio:Q", "untrained_ratio:Q"],
    )
    colour = palette.CATEGORIES[2 if kind == "favoured" else 5]
    bars = base.mark_bar(color=colour, cursor="pointer").encode(x2="even:Q")
    baseline = base.mark_tick(color=palette.INK, thickness=2, orient="vertical", opacity=1)
    chart = layered(
        bars.add_params(pick("word", "partner")),
        baseline.encode(x="untrained_ratio:Q"),
        over_names(base, rows),
    )
    heading = alt.Title(f"Most {kind}, of all pairs", subtitle="Ticks: the untrained model")
    sized = chart.properties(width=140, height=_HEIGHT, title=heading)
    return Figure(f"{kind}-pairs", f"{kind.capitalize()} pairs", sized, pairs)


def strongest_pairs(pairs: pd.DataFrame) -> Figure:
    """The pairs that are counted furthest above what their words' frequencies predict."""
    rows, names = named_rows(pairs["word"] + " + " + pairs["partner"], "Pair", 220)
    tooltip = ["word:N", "partner:N", "count:Q", alt.Tooltip("expected:Q", format=",.1f")]
    base = Chart(pairs.assign(row=rows)).encode(y=names, tooltip=tooltip)
    bars = base.mark_bar(color=palette.CATEGORIES[2], cursor="pointer").encode(
        x=alt.X("count:Q", title="Count").axis(tickCount=4)
    )
    baseline = base.mark_tick(color=palette.INK, thickness=2, orient="vertical", opacity=1)
    chart = layered(
        bars.add_params(pick("word", "partner")),
        baseline.encode(x="expected:Q"),
        over_names(base, rows),
    )
    heading = alt.Title("Strongest of all pairs", subtitle="Ticks: expected from frequency alone")
    sized = chart.properties(width=280, height=_HEIGHT, title=heading)
    return Figure("strongest-pairs", "Strongest pairs", sized, pairs)
