"""A word's partners, and the pairs on which attention and counts differ most."""

from itertools import chain
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ....figures import maps, marks, palette
from ....figures.encodings import OWN_COLOUR, named_rows, over_names, tooltips
from ....figures.figure import Figure
from ..analysis.pairs import MEASURE_NAMES, best_partners

ROWS = 14
_HEIGHT = 266
COLLOCATE = alt.Tooltip("partner:N", title="collocate")


def _bars(
    table: pd.DataFrame,
    names: tuple[list[str], alt.Y],
    tooltip: list[alt.Tooltip],
    channels: list[Any],
    baseline: str = "",
) -> list[Any]:
    """A bar for each pair, which is clicked like its name, and a tick at the column `baseline`."""
    rows, y = names
    base = alt.Chart(table.assign(row=rows)).encode(y, tooltip)
    bars = marks.clickable(base.mark_bar(cursor="pointer").encode(*channels), "word", "partner")
    ticks = base.mark_tick(color=palette.INK, thickness=2, orient="vertical", opacity=1)
    return [
        bars,
        over_names(base, rows),
        *([ticks.encode(alt.X(f"{baseline}:Q"))] if baseline else []),
    ]


def top_partners(partners: pd.DataFrame, by: str, beyond_frequency: bool) -> Figure:
    """`by` is "attention" or "count". A partner that only this list has stands out."""
    suffix = "_residual" if beyond_frequency else ""
    measures = [name for name in MEASURE_NAMES if name in partners]
    tops = {name: best_partners(partners, name, beyond_frequency)[:ROWS] for name in measures}
    places = tops.pop(by)
    own, shared = partners.iloc[places], np.isin(places, list(chain(*tops.values())))
    score = "Standardised residual" if beyond_frequency else by.capitalize()
    excess = (alt.Tooltip(f"{m}_residual:Q", title=f"{m} beyond frequency") for m in measures)
    totals = (f"{name}:Q" for name in measures)
    layers = _bars(
        own.assign(colour=np.where(shared, palette.NEUTRAL, palette.ACCENT)),
        named_rows(own["partner"], "Collocate", 110),
        tooltips(COLLOCATE, *totals, *excess),
        [alt.X(f"{by}{suffix}:Q", title=score).axis(tickCount=3, format=",~r"), OWN_COLOUR],
    )
    word, blue = next(iter(partners["word"]), ""), "Blue: only in this list" if tops else ""
    title = f"“{maps.shorten(word, 90)}” by {MEASURE_NAMES[by]}"
    chart = marks.plot(layers, 130 if tops else 280, _HEIGHT, title, blue)
    caption = (
        f"The strongest collocates of “{word}”, by {MEASURE_NAMES[by]}. A standardised residual "
        "is the excess over what the two words' frequencies predict. Where there are two lists, "
        "blue marks the collocates that are in only one."
    )
    return Figure(
        f"partners-by-{by}", f"Collocates by {MEASURE_NAMES[by]}", chart, partners, caption
    )


def extreme_pairs(pairs: pd.DataFrame, kind: str) -> Figure:
    """`kind` is "favoured" or "neglected"."""
    scale = alt.Scale(type="log", base=2, nice=False, padding=8)
    axis = alt.Axis(title="Share of attention ÷ of counts", format=".2~r", tickCount=4)
    colour = alt.ColorValue(palette.CATEGORIES[2 if kind == "favoured" else 5])
    layers = _bars(
        pairs.assign(even=1),
        named_rows(pairs["word"] + " + " + pairs["partner"], "Pair", 190),
        tooltips(
            "word:N",
            COLLOCATE,
            "count:Q",
            "attention:Q",
            "ratio:Q",
            alt.Tooltip("untrained_ratio:Q", title="ratio when untrained"),
        ),
        [alt.X("ratio:Q", scale=scale, axis=axis), alt.X2("even:Q"), colour],
        "untrained_ratio",
    )
    title = f"Most {kind}, of all pairs"
    chart = marks.plot(layers, 140, _HEIGHT, title, "Ticks: the untrained model")
    caption = (
        f"The pairs of words most {kind} by attention. Bars: a pair's share of all attention over "
        "its share of all counts, where 1 is proportional. Ticks: the same for the untrained "
        "model. Rare pairs are left out."
    )
    return Figure(f"{kind}-pairs", f"{kind.capitalize()} pairs", chart, pairs, caption)


def strongest_pairs(pairs: pd.DataFrame) -> Figure:
    layers = _bars(
        pairs,
        named_rows(pairs["word"] + " + " + pairs["partner"], "Pair", 220),
        tooltips("word:N", COLLOCATE, "count:Q", expected=",.1f"),
        [alt.X("count:Q", title="Count").axis(tickCount=4), alt.ColorValue(palette.CATEGORIES[2])],
        "expected",
    )
    subtitle = "Ticks: expected from frequency alone"
    chart = marks.plot(layers, 280, _HEIGHT, "Strongest of all pairs", subtitle)
    caption = (
        "The pairs of words with the highest standardised residual of their count. Ticks: the "
        "count that the two words' frequencies predict. Rare pairs are left out."
    )
    return Figure("strongest-pairs", "Strongest pairs", chart, pairs, caption)
