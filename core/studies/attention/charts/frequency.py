"""Attention against counts: the correlation by window, and the pairs behind it."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ....figures import palette, small
from ....figures.chart import Chart, layered
from ....figures.encodings import legend_below
from ....figures.figure import Figure, pick
from ....measures.association import MEASURES
from ..result import SOURCES
from ..settings import WINDOWS

_HEIGHT = 330
_DASHES: list[list[float]] = [[1, 0], [6, 3], [1.5, 3]]
_MAX_PAIRS = 2500


def correlation_by_window(long: pd.DataFrame, measure: str) -> Figure:
    """`long` is from `correlation_tables.long_table`; its first corpus is drawn the heaviest."""
    corpora, sources = long["corpus"].unique().tolist(), list(SOURCES.values())
    drawn = long[long["source"].isin(sources)].dropna()
    drawn = drawn.assign(weight=np.where(drawn["corpus"] == corpora[0], 1.0, 0.5))
    below: dict[str, Any] = {"direction": "vertical", "labelLimit": 240}
    x_scale = alt.Scale(type="log", domain=[0.85, 47], nice=False)
    windows = alt.Axis(values=list(WINDOWS))
    base = Chart(drawn).encode(
        x=alt.X("window:Q", scale=x_scale, title="Co-occurrence window, in tokens", axis=windows),
        y=alt.Y("r:Q", title=MEASURES[measure], scale=alt.Scale(zero=False)),
        color=alt.Color(
            "corpus:N",
            scale=palette.scale(corpora),
            legend=legend_below(**below) if len(corpora) > 1 else None,
        ),
        opacity=alt.Opacity("weight:Q", scale=None),
    )
    dashes = alt.StrokeDash(
        "source:N",
        scale=alt.Scale(domain=sources, range=_DASHES),
        legend=legend_below(**below, symbolStrokeColor=palette.INK, symbolSize=500),
    )
    tooltip = ["corpus:N", "source:N", "window:Q", alt.Tooltip("r:Q", format=".4f")]
    sizes = alt.when(alt.datum.source == sources[0]).then(alt.value(55)).otherwise(alt.value(16))
    chart = layered(
        base.mark_line().encode(strokeDash=dashes),
        base.mark_circle().encode(size=sizes, tooltip=tooltip),
    ).properties(width=465, height=_HEIGHT, title="Agreement with the counts, by window")
    return Figure(f"{measure}-by-window", "Correlation by window", chart, long)


def small_by_window(correlations: pd.DataFrame) -> Figure:
    """`correlations` are a result's, by Pearson r."""
    names = {"attention": "Trained", "untrained": "Untrained", "frequency": "Frequency"}
    table = correlations.round(3).rename(columns=names).reset_index()
    table = table.melt("window", var_name="series", value_name="r")
    x = alt.X("window:Q", title="Co-occurrence window, in tokens").axis(values=list(WINDOWS))
    y = alt.Y("r:Q", title="Attention's r with counts").scale(zero=False).axis(tickCount=4)
    chart = small.lines(table, x.scale(type="log", nice=False), y, list(names.values()))
    caption = (
        "Pearson r between attention and co-occurrence counts, by window. The baselines are an "
        "untrained model (dashed) and word frequency alone (dotted)."
    )
    return Figure("pearson-by-window", "Correlation by window", chart, table, caption)


def pair_scatter(pairs: pd.DataFrame, window: int, chosen: tuple[str | None, ...]) -> Figure:
    """`chosen` is a pair of words to circle."""
    attended = np.flatnonzero(pairs["attention"] > 0)
    counts = pairs["count"].to_numpy()[attended]
    # Rare pairs far outnumber the common ones, which decide the correlation.
    priority = np.random.default_rng(0).random(len(counts)) / np.sqrt(counts)
    drawn = pairs.iloc[attended[np.argsort(priority)[:_MAX_PAIRS]]]
    log = alt.Scale(type="log", nice=False, padding=8)
    decades = alt.Axis(values=[10.0**n for n in range(-4, 10)], format=",~r")
    position = (
        alt.X("count:Q", scale=log, axis=decades, title=f"Count in window {window} (log scale)"),
        alt.Y("attention:Q", scale=log, axis=decades, title="Attention (log scale)"),
    )
    ends = pairs.iloc[attended[[counts.argmin(), counts.argmax()] if len(counts) else []]]
    line = Chart(ends.assign(attention=ends["attention"] / ends["ratio"])).encode(*position)
    tooltip = ["word:N", "partner:N", "count:Q", "attention:Q", "ratio:Q"]
    dots = Chart(drawn).mark_circle(size=20, opacity=0.4, color=palette.ACCENT, cursor="pointer")
    ringed = pairs.head(0)
    if any(chosen):
        ringed = pairs[
            pairs["word"].isin(chosen) & pairs["partner"].isin(chosen) & (pairs["attention"] > 0)
        ]
    ring = Chart(ringed).mark_point(size=130, stroke=palette.INK, opacity=1)
    shown = f"All {len(attended):,} pairs"
    if len(drawn) < len(attended):
        shown = f"{len(drawn):,} of {len(attended):,}, the common ones drawn more often"
    chart = layered(
        dots.encode(*position, tooltip=tooltip).add_params(pick("word", "partner")),
        line.mark_line(color=palette.INK, strokeWidth=1, strokeDash=[4, 3]),
        *([ring.encode(*position)] if len(ringed) else []),
    ).properties(
        width=440,
        height=_HEIGHT,
        title=alt.Title(
            "Pairs of words", subtitle=[shown, "Dashed: attention proportional to the count"]
        ),
    )
    return Figure("pairs", "Word pairs", chart, pairs)
