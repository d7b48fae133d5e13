"""Attention against counts: the correlation by window and by head, and the pairs behind it."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ....figures import grids, marks, palette, small
from ....figures.encodings import DASHED, DOTTED, SOLID, colour_by, dash_by, tooltips, when
from ....figures.figure import Figure
from ....measures.association import MEASURES
from ....wording import counted
from ..result import SOURCES
from ..settings import WINDOWS
from .pairs import COLLOCATE

_HEIGHT, _GRID_SIDE = 330, 408
_MAX_PAIRS = 2500
_LEAST_RANGE = 0.3  # Or two heads that hardly differ would be white and darkest blue.
_WINDOW = alt.X(
    "window:Q",
    title="Co-occurrence window, in tokens",
    scale=alt.Scale(type="log", nice=False, padding=10),
    axis=alt.Axis(values=list(WINDOWS)),
)
_BY_WINDOW = (
    "between attention and co-occurrence counts over pairs of frequent words, by co-occurrence "
    "window. Solid: the trained model. The baselines are the untrained model (dashed) and the "
    "product of the two words' frequencies (dotted)."
)


def correlation_by_window(long: pd.DataFrame, measure: str) -> Figure:
    """`long` is from `correlation_tables.long_table`; its first corpus is drawn the heaviest."""
    corpora, sources = long["corpus"].unique().tolist(), list(SOURCES.values())
    colour = colour_by("corpus", corpora, direction="vertical", labelLimit=240)
    base = alt.Chart(long[long["source"].isin(sources)].dropna()).encode(
        _WINDOW,
        alt.Y("r:Q", title=MEASURES[measure], scale=alt.Scale(zero=False)),
        colour if len(corpora) > 1 else colour.legend(None),
        alt.OpacityValue(**when(alt.datum.corpus == corpora[0], 1, 0.5)),
    )
    dashes = dict(zip(sources, (SOLID, DASHED, DOTTED), strict=True))
    sizes = alt.SizeValue(**when(alt.datum.source == sources[0], 55, 16))
    layers = [
        base.mark_line().encode(dash_by("source", dashes, direction="vertical")),
        base.mark_circle().encode(sizes, tooltips("corpus:N", "source:N", "window:Q", r=".4f")),
    ]
    chart = marks.plot(layers, 465, _HEIGHT, "How closely attention follows co-occurrence")
    caption = f"{MEASURES[measure]} {_BY_WINDOW}"
    return Figure(f"{measure}-by-window", "Correlation by window", chart, long, caption)


def small_by_window(correlations: pd.DataFrame) -> Figure:
    """`correlations` are a result's, by Pearson r."""
    names = {"attention": "Trained", "untrained": "Untrained", "frequency": "Frequency"}
    table = correlations.round(3).rename(columns=names).reset_index()
    table = table.melt("window", var_name="series", value_name="r")
    y = alt.Y("r:Q", title="Attention's r with counts").scale(zero=False).axis(tickCount=4)
    chart = small.lines(table, _WINDOW, y, list(names.values()))
    caption = f"Pearson r {_BY_WINDOW}"
    return Figure("pearson-by-window", "Correlation by window", chart, table, caption)


def pair_scatter(pairs: pd.DataFrame, window: int, chosen: tuple[str | None, ...]) -> Figure:
    """`chosen` is a pair of words to circle."""
    attended = pairs[pairs["attention"] > 0]
    # Rare pairs far outnumber the common ones, which decide the correlation.
    priority = np.random.default_rng(0).random(len(attended)) / np.sqrt(attended["count"])
    drawn = attended.iloc[np.argsort(priority)[:_MAX_PAIRS]]
    log = alt.Scale(type="log", nice=False, padding=8)
    decades = alt.Axis(values=[10.0**n for n in range(-4, 10)], format=",~r")
    position = (
        alt.X("count:Q", scale=log, axis=decades, title=f"Count in window {window} (log scale)"),
        alt.Y("attention:Q", scale=log, axis=decades, title="Attention (log scale)"),
    )
    ends = pd.concat([attended.nsmallest(1, "count"), attended.nlargest(1, "count")])
    line = alt.Chart(ends.assign(attention=ends["attention"] / ends["ratio"])).encode(*position)
    tooltip = tooltips("word:N", COLLOCATE, "count:Q", "attention:Q", "ratio:Q")
    dots = alt.Chart(drawn).mark_circle(
        size=20, opacity=0.4, color=palette.ACCENT, cursor="pointer"
    )
    ringed = attended[attended["word"].isin(chosen) & attended["partner"].isin(chosen)]
    layers = [
        marks.clickable(dots.encode(*position, tooltip), "word", "partner"),
        line.mark_line(color=palette.INK, strokeWidth=1, strokeDash=DASHED),
        marks.ring(alt.Chart(ringed).encode(*position), 130),
    ]
    shown = f"All {len(attended):,} pairs"
    if len(drawn) < len(attended):
        shown = f"{len(drawn):,} of {len(attended):,}, the common ones drawn more often"
    dashed = "Dashed: attention proportional to the count"
    chart = marks.plot(layers, 440, _HEIGHT, "Pairs of words", [shown, dashed])
    caption = (
        f"Attention against co-occurrence count in window {window}, on log scales. Each point is a "
        f"pair of words. {shown}. {dashed}."
    )
    return Figure("pairs", "Word pairs", chart, pairs, caption)


def _head_grid(table: pd.DataFrame, value: str, form: str, title: str, subtitle: str) -> Any:
    layers, heads = grids.up_to(table["layer"].max()), grids.up_to(table["head"].max())
    width, height = min(_GRID_SIDE, 120 * len(heads)), min(_GRID_SIDE, 120 * len(layers))
    channels = [
        grids.numbered(alt.X, "head", "Head", heads),
        grids.numbered(alt.Y, "layer", "Layer", layers),
        tooltips(
            "layer:Q",
            "head:Q",
            alt.Tooltip("special:Q", title="on special tokens", format=".1%"),
            alt.Tooltip("first_position:Q", title="on the first position", format=".1%"),
            r=".4f",
        ),
    ]
    limits = palette.limits(table[value], _LEAST_RANGE)
    cells, numbers = grids.shaded(table, channels, value, form, height, limits)
    drawn = [marks.clickable(cells, "layer", "head"), numbers]
    return marks.plot(drawn, width, height, title, subtitle)


def by_head(table: pd.DataFrame, baselines: pd.Series, measure: str, window: int) -> Figure:
    """`table` is from `head_table`, and `baselines` is the same window's row of `correlations`."""
    title = f"{MEASURES[measure]} with counts within {counted(window, 'token')}"
    subtitle = f"Untrained: {baselines['untrained']:.2f}"
    if pd.notna(baselines["frequency"]):
        subtitle += f"; frequency alone: {baselines['frequency']:.2f}"
    caption = (
        f"{title}. Each cell is one head's correlation between attention and co-occurrence counts, "
        f"over pairs of frequent words. {subtitle}."
    )
    chart = _head_grid(table, "r", ".2f", title, subtitle)
    return Figure(f"{measure}-by-head", "Correlation by head", chart, table, caption)


def set_aside(table: pd.DataFrame) -> Figure:
    both, title = (
        table.assign(aside=table["special"] + table["first_position"]),
        "Attention set aside",
    )
    chart = _head_grid(both, "aside", ".0%", title, "On special tokens and the first position")
    caption = (
        "Each cell is the share of one head's attention that fell on special tokens or on a "
        "passage's first subword, and was left out of the analysis."
    )
    return Figure("set-aside", title, chart, both, caption)
