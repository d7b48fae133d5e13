"""The charts of sub-corpora: specific words, the map of words and parts, and a word's partners."""

from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ....figures import maps, palette, widths
from ....figures.chart import Chart, in_panels, layered
from ....figures.encodings import named_rows, over_names
from ....figures.figure import Figure, pick
from ....measures.partitions import LEVEL
from ..analysis.pairs import MEASURE_NAMES
from .correspondence import word_map

ROWS, PARTNER_ROWS = 15, 8
_MAP_WIDTH, _MAP_HEIGHT, _NAME_PIXELS = 720, 410, 150
_NO_BASELINE = "There are too few documents for a shuffled baseline."
_BAND: dict[str, Any] = {"color": palette.NEUTRAL, "opacity": 0.3}


def _colours(is_beyond: pd.Series) -> np.ndarray:
    return np.where(is_beyond, palette.ACCENT, palette.INK)


def _scores(table: pd.DataFrame, names: str, title: str, is_tested: bool) -> Any:
    """A dot for each row's specificity, and beside it the documents that hold the word."""
    rows, y = named_rows(table[names], names.capitalize(), _NAME_PIXELS)
    held = [
        "" if pd.isna(own) else f"{own:,.0f}/{every:,}"
        for own, every in zip(table["documents"], table["part_documents"], strict=True)
    ]
    drawn = table.assign(
        row=rows, held=held, fill=np.where(table["marked"], palette.ACCENT, "white")
    )
    drawn["colour"] = _colours(table["marked"])
    x = alt.X(
        "specificity:Q", title="Specificity", axis=alt.Axis(tickCount=4), scale=alt.Scale(padding=8)
    )
    numbers = [alt.Tooltip(f"{name}:Q", format=",.1f") for name in ("expected", "specificity")]
    test = [alt.Tooltip("q:Q", format=".2g", title="adjusted p")] if is_tested else []
    documents = alt.Tooltip("held:N", title="documents")
    base = Chart(drawn).encode(
        y=y, tooltip=["word:N", "part:N", "count:Q", *numbers, "frequency:Q", documents, *test]
    )
    stems = base.mark_rule(opacity=0.4).encode(x="specificity:Q", x2=alt.datum(0))
    dots = base.mark_point(size=70, strokeWidth=1.5, opacity=1, cursor="pointer").encode(
        x=x, stroke=alt.Stroke("colour:N", scale=None), fill=alt.Fill("fill:N", scale=None)
    )
    counts = base.mark_text(align="left", dx=6, fontSize=11, color=palette.INK).encode(
        x=alt.value("width"), text="held:N"
    )
    marks = "Blue: marked by the test" if is_tested else "Not tested"
    subtitle = [marks, "Right: documents that hold it"] if len(table) else "No such word"
    return layered(
        over_names(base, rows), stems, counts, dots.add_params(pick("word", "part"))
    ).properties(width=185, height=alt.Step(21), title=alt.Title(title, subtitle=subtitle))


def _about_scores(is_tested: bool) -> str:
    marks = (
        "Filled blue: marked by Wilcoxon's rank-sum test across documents, at a false discovery "
        f"rate of {LEVEL:.0%}."
    )
    return (
        "Dots: specificity, the signed log10 of the hypergeometric probability of so extreme a "
        f"count. {marks if is_tested else 'No word was tested across documents.'} On the right: "
        "how many of the part's documents hold the word, with copies as one."
    )


def specific_words(table: pd.DataFrame, part: str, direction: str, is_tested: bool) -> Figure:
    """`direction` is "over" or "under"."""
    title = f"{direction.capitalize()}-used in {maps.shorten(part, 110)}"
    return Figure(
        f"{direction}-used",
        f"{direction.capitalize()}-used words",
        _scores(table, "word", title, is_tested),
        table,
        f"The words most {direction}-used in {part}. {_about_scores(is_tested)}",
    )


def word_by_part(table: pd.DataFrame, is_tested: bool) -> Figure:
    word = maps.shorten(table["word"].iloc[0], 100)
    chart = _scores(table, "part", f"“{word}” in each part", is_tested)
    return Figure(
        "word-by-part",
        "One word in each part",
        chart,
        table,
        f"“{table['word'].iloc[0]}” in each part. {_about_scores(is_tested)}",
    )


def words_and_parts(
    words: pd.DataFrame, parts: pd.DataFrame, titles: list[str], followed: str | None
) -> Figure:
    """Both tables have `x` and `y`. With one title there is one axis, and frequency."""
    table = pd.concat([parts.assign(kind="part"), words.assign(kind="word")], ignore_index=True)
    axis, width = alt.Axis(tickCount=5, grid=False), widths.fitted(_MAP_WIDTH)
    if len(titles) == 1:
        heights = np.log10(words["frequency"])
        scale = np.ptp(table["x"]) * _MAP_HEIGHT / width / (np.ptp(heights) + 0.3) or 1
        words, parts = (
            words.assign(y=scale * heights),
            parts.assign(y=scale * (heights.max() + 0.3)),
        )
        ticks = scale * np.log10([step * 10**power for power in range(9) for step in (1, 3)])
        label = f"format(pow(10, datum.value / {scale}), ',.0f')"
        axis = alt.Axis(values=ticks.tolist(), labelExpr=label, grid=False, labelOverlap=False)
        titles = [*titles, "Frequency in the corpus"]
    colours = dict(
        zip(parts["part"], palette.repeated(palette.CATEGORIES, len(parts)), strict=True)
    )
    marked = parts.assign(
        colour=parts["part"].map(colours), text=[maps.shorten(n, 140) for n in parts["part"]]
    )
    places = pd.concat([words, parts])[["x", "y"]].to_numpy()
    frame = maps.Frame.around(places, width, _MAP_HEIGHT)
    coloured = words.assign(colour=words["part"].map(colours)).drop(columns="tag", errors="ignore")
    chart = word_map(coloured, replace(frame, y_axis=axis), titles, followed, marked)
    title = alt.Title(
        "Words and parts", subtitle="A word has the colour of the part that over-uses it most"
    )
    caption = (
        f"Correspondence analysis of {len(words):,} words (dots) by {len(parts)} parts (squares), "
        "in principal coordinates. A word has the colour of the part to which it is most specific."
    )
    return Figure(
        "words-and-parts", "Map of words and parts", chart.properties(title=title), table, caption
    )


def partners_in_part(
    table: pd.DataFrame, word: str, part: str, measure: str, reach: float, width: int
) -> Any:
    """`reach` ends the axis, so that the parts' charts can be compared."""
    rows, y = named_rows(table["partner"], None, _NAME_PIXELS)
    is_beyond = (table["share"] > table["high"]) | (table["share"] < table["low"])
    drawn = table.assign(row=rows, colour=_colours(is_beyond))
    x: dict[str, Any] = {
        "title": f"Share of its {MEASURE_NAMES[measure]}",
        "axis": alt.Axis(tickCount=3, format="~%"),
        "scale": alt.Scale(domain=[0, reach], nice=False),
    }
    shares = [alt.Tooltip(f"{name}:Q", format=".2%") for name in ("share", "share_in_corpus")]
    tooltip = ["partner:N", "part:N", alt.Tooltip("total:Q", format=",.0f"), *shares]
    base = Chart(drawn).encode(y=y.axis(y["axis"].to_dict() | {"minExtent": 75}), tooltip=tooltip)
    band = base.mark_bar(**_BAND).encode(x=alt.X("low:Q", **x), x2="high:Q")
    usual = base.mark_tick(color=palette.NEUTRAL, opacity=1).encode(x="share_in_corpus:Q")
    dots = base.mark_point(filled=True, size=70, opacity=1, cursor="pointer").encode(
        x=alt.X("share:Q", **x), color=alt.Color("colour:N", scale=None)
    )
    layers = [band] if table["low"].notna().any() else []
    title = f"“{maps.shorten(word, 70)}” in {maps.shorten(part, 100)}"
    return layered(*layers, over_names(base, rows), usual, dots).properties(
        width=width,
        height=18 * PARTNER_ROWS,
        title=alt.Title(
            title, subtitle="" if len(table) else "No partner in this part", fontSize=13
        ),
    )


def partners(tables: dict[str, pd.DataFrame], word: str, measure: str) -> Figure:
    """A chart for each part, side by side."""
    table = pd.concat(tables.values(), ignore_index=True)
    reach = 1.05 * float(np.nanmax([0.01, *table["share"], *table["high"]]))
    width = 165 if len(tables) > 3 else 240
    charts = [
        partners_in_part(own, word, part, measure, reach, width) for part, own in tables.items()
    ]
    chart = in_panels(*charts, columns=4, spacing=12).add_params(pick("word", "partner", "part"))
    name = MEASURE_NAMES[measure]
    baseline = "Grey: two standard deviations over shuffles of whole documents. Blue: beyond them."
    caption = (
        f"Partners of “{word}” in each part. Dots: a partner's share of the word's {name} with the "
        "words compared. Ticks: its share in the whole corpus. "
        f"{baseline if table['low'].notna().any() else _NO_BASELINE}"
    )
    return Figure(f"part-partners-by-{measure}", f"Partners by {name}", chart, table, caption)
