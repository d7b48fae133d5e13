"""The charts of sub-corpora: specific words, the map of words and parts, and a word's partners."""

from dataclasses import replace
from itertools import cycle
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ....figures import maps, marks, palette
from ....figures.encodings import (
    OWN_COLOUR,
    OWN_FILL,
    between,
    named_rows,
    over_names,
    tooltips,
    when,
)
from ....figures.figure import Figure
from ....measures.partitions import LEVEL
from ..analysis.pairs import MEASURE_NAMES
from .correspondence import word_layers
from .pairs import COLLOCATE

ROWS, PARTNER_ROWS = 15, 8
_MAP_WIDTH, _MAP_HEIGHT, _NAME_PIXELS = 720, 410, 150
_ROW_TITLES = {"word": "Word", "part": "Sub-corpus"}
_SUB_CORPUS = alt.Tooltip("part:N", title="sub-corpus")
_NO_BASELINE = "There are too few documents for a shuffled baseline."


def _scores(table: pd.DataFrame, names: str, title: str, is_tested: bool) -> tuple[Any, str]:
    """A dot for each row's specificity, beside the documents that hold the word; and a caption."""
    rows, y = named_rows(table[names], _ROW_TITLES[names], _NAME_PIXELS)
    held = [
        "" if pd.isna(own) else f"{own:,.0f}/{every:,}"
        for own, every in zip(table["documents"], table["part_documents"], strict=True)
    ]
    drawn = table.assign(
        row=rows, held=held, colour=np.where(table["marked"], palette.ACCENT, "white")
    )
    tooltip = tooltips(
        *("word:N", _SUB_CORPUS, "count:Q", "frequency:Q"),
        alt.Tooltip("held:N", title="documents"),
        *([alt.Tooltip("q:Q", format=".2g", title="adjusted p")] if is_tested else []),
        expected=",.1f",
        specificity=",.1f",
    )
    x = alt.X("specificity:Q", title="Specificity").axis(tickCount=4).scale(padding=8)
    base = alt.Chart(drawn).encode(y, tooltip)
    dots = base.mark_point(size=70, strokeWidth=1.5, opacity=1, cursor="pointer").encode(
        x, OWN_FILL, alt.StrokeValue(**when(alt.datum.marked, palette.ACCENT, palette.INK))
    )
    counts = base.mark_text(align="left", dx=6, fontSize=11)
    layers = [
        over_names(base, rows),
        base.mark_rule(opacity=0.4).encode(x, alt.X2Datum(0)),
        counts.encode(alt.XValue("width"), alt.Text("held:N")),
        marks.clickable(dots, "word", "part"),
    ]
    blue = "Blue: significant" if is_tested else "Not tested"
    subtitle = [blue, "Right: documents that use it"] if len(table) else "No such word"
    test = (
        "Filled blue: significant by Wilcoxon's rank-sum test across documents, at a false "
        f"discovery rate of {LEVEL:.0%}."
    )
    caption = (
        "Dots: specificity, the signed log10 of the hypergeometric probability of so extreme a "
        f"count. {test if is_tested else 'No word was tested across documents.'} On the right: "
        "how many of the sub-corpus's documents hold the word, with copies as one."
    )
    return marks.plot(layers, 185, alt.Step(21), title, subtitle), caption


def specific_words(table: pd.DataFrame, part: str, direction: str, is_tested: bool) -> Figure:
    """`direction` is "over" or "under"."""
    used = f"{direction}-used"
    title = f"{used.capitalize()} in {maps.shorten(part, 110)}"
    chart, about = _scores(table, "word", title, is_tested)
    caption = f"The words most {used} in {part}. {about}"
    return Figure(used, f"{used.capitalize()} words", chart, table, caption)


def word_by_part(table: pd.DataFrame, is_tested: bool) -> Figure:
    word = table["word"].iloc[0]
    title = f"“{maps.shorten(word, 80)}” by sub-corpus"
    chart, about = _scores(table, "part", title, is_tested)
    caption = f"“{word}” in each sub-corpus. {about}"
    return Figure("word-by-part", "One word in each sub-corpus", chart, table, caption)


def words_and_parts(
    words: pd.DataFrame, parts: pd.DataFrame, titles: list[str], followed: str | None
) -> Figure:
    """Both tables have `x` and `y`. With one title there is one axis, and frequency."""
    table = pd.concat([parts.assign(kind="part"), words.assign(kind="word")], ignore_index=True)
    axis = None
    if len(titles) == 1:
        heights = np.log10(words["frequency"])
        scale = np.ptp(table["x"]) * _MAP_HEIGHT / _MAP_WIDTH / (np.ptp(heights) + 0.3) or 1
        words = words.assign(y=scale * heights)
        parts = parts.assign(y=scale * (heights.max() + 0.3))
        ticks = scale * np.log10([step * 10**power for power in range(9) for step in (1, 3)])
        label = f"format(pow(10, datum.value / {scale}), ',.0f')"
        axis = alt.Axis(values=ticks.tolist(), labelExpr=label, grid=False, labelOverlap=False)
        titles = [*titles, "Frequency in the corpus"]
    colours = dict(zip(parts["part"], cycle(palette.CATEGORIES)))
    parts = parts.assign(
        colour=list(colours.values()), text=[maps.shorten(n, 140) for n in colours]
    )
    words = words.assign(colour=words["part"].map(colours)).drop(columns="tag", errors="ignore")
    places = pd.concat([words, parts])[["x", "y"]].to_numpy()
    frame = replace(maps.Frame.around(places, _MAP_WIDTH, _MAP_HEIGHT), y_axis=axis)
    squares = maps.layer(parts).mark_square(size=110, opacity=1, stroke=palette.INK)
    layers = [
        *word_layers(words, frame, titles, followed, parts),
        squares.encode(OWN_COLOUR, alt.Tooltip("text:N", title="sub-corpus")),
        *maps.with_halo(parts, dy=-13, fontSize=13, fontWeight="bold"),
    ]
    subtitle = "A word has the colour of the sub-corpus that over-uses it most"
    chart = frame.plot(layers, "Words and sub-corpora", subtitle)
    caption = (
        f"Correspondence analysis of {len(words):,} words (dots) by {len(parts)} sub-corpora "
        "(squares), in principal coordinates. A word has the colour of the sub-corpus to which it "
        "is most specific."
    )
    return Figure("words-and-parts", "Map of words and sub-corpora", chart, table, caption)


def _partners_in_part(table: pd.DataFrame, x: alt.X, title: str, width: int) -> Any:
    rows, y = named_rows(table["partner"], None, _NAME_PIXELS, minExtent=75)
    is_beyond = (table["share"] > table["high"]) | (table["share"] < table["low"])
    drawn = table.assign(row=rows, colour=np.where(is_beyond, palette.ACCENT, palette.INK))
    overall = alt.Tooltip("share_in_corpus:Q", title="share in the whole corpus", format=".2%")
    tooltip = tooltips(COLLOCATE, _SUB_CORPUS, overall, total=",.0f", share=".2%")
    base = alt.Chart(drawn).encode(y, tooltip)
    band = base.mark_bar(color=palette.NEUTRAL, opacity=0.3).encode(
        alt.X("low:Q"), alt.X2("high:Q")
    )
    dots = marks.dots(base, 70, cursor="pointer").encode(x, OWN_COLOUR)
    layers = [
        *([band] if table["low"].notna().any() else []),
        over_names(base, rows),
        base.mark_tick(color=palette.NEUTRAL, opacity=1).encode(alt.X("share_in_corpus:Q")),
        marks.clickable(dots, "word", "partner", "part"),
    ]
    subtitle = "" if len(table) else "No collocate here"
    return marks.plot(layers, width, 18 * PARTNER_ROWS, title, subtitle)


def partners(tables: dict[str, pd.DataFrame], word: str, measure: str) -> Figure:
    """A chart for each part, side by side, with the same axis."""
    table, name = pd.concat(tables.values(), ignore_index=True), MEASURE_NAMES[measure]
    reach = 1.05 * float(np.nanmax([0.01, *table["share"], *table["high"]]))
    axis = alt.Axis(tickCount=3, format="~%", title=f"Share of its {name}")
    x, width = alt.X("share:Q", scale=between(0, reach), axis=axis), 165 if len(tables) > 3 else 240
    charts = [
        _partners_in_part(own, x, f"“{maps.shorten(word, 70)}” in {maps.shorten(part, 90)}", width)
        for part, own in tables.items()
    ]
    chart = alt.concat(*charts, columns=4, spacing=12)
    baseline = "Grey: two standard deviations over shuffles of whole documents. Blue: beyond them."
    caption = (
        f"Collocates of “{word}” in each sub-corpus. Dots: a collocate's share of the word's "
        f"{name} with the words compared. Ticks: its share in the whole corpus. "
        f"{baseline if table['low'].notna().any() else _NO_BASELINE}"
    )
    return Figure(f"part-partners-by-{measure}", f"Collocates by {name}", chart, table, caption)
