"""The words closest to each layer's mean, and one word's rank through the layers."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ....figures import captions, maps, marks, palette
from ....figures.encodings import (
    DASHED,
    OWN_COLOUR,
    OWN_FILL,
    TEXT,
    between,
    layer_axis,
    layer_table,
    tooltips,
)
from ....figures.figure import Figure
from ....measures.stack import Cut
from ...items.charts import item_tooltips, label_styles, word_table
from ..result import LayersResult

_WIDTH, _COLUMN, _LEAST_COLUMN = 684, 92, 80
_HALF_CELL = 0.39
_HEADER = 2.2  # In rows.


def spaced_layers(result: LayersResult, including: int | None) -> list[int]:
    """Choose six evenly spaced layers. If need be, the nearest is replaced by `including`."""
    layers = sorted({result.layers[round(n * (len(result.layers) - 1) / 5)] for n in range(6)})
    if including is not None and including not in layers:
        layers.remove(min(layers[1:-1], key=lambda layer: abs(layer - including)))
        layers.append(including)
    return sorted(layers)


def _top_table(result: LayersResult, layers: Sequence[int], top: int) -> pd.DataFrame:
    tops = np.array([result.top_words(layer, top) for layer in layers])
    columns, lines = np.indices(tops.shape).reshape(2, -1)
    ranks = [result.ranks[result.layers.index(n), now] for n, now in zip(layers, tops, strict=True)]
    new = [~np.isin(now, before) for before, now in pairwise([tops[0], *tops])]
    places = {
        "layer": np.array(layers)[columns],
        "rank": np.ravel(ranks),
        "new": np.ravel(new),
        "column": columns,
        "line": lines + 1,
    }
    return word_table(result).iloc[tops.ravel()].reset_index(drop=True).assign(**places)


def top_words(
    result: LayersResult, layers: Sequence[int], top: int, cut: Cut, followed: int | None
) -> Figure:
    """`followed` is the row of a word to outline."""
    table = _top_table(result, layers, top)
    chart = _columns(result, table, layers, cut, followed)
    data, lines = table[["layer", "rank", "word", "label", "row", "new"]], table["line"].max()
    caption = (
        f"The {lines} {result.unit}s closest by cosine to the mean vector of "
        f"{captions.layers_named(layers)}, coloured by label. Lines follow one from column to "
        "column, and a dot marks a newcomer. ρ is Spearman's correlation between two columns' "
        f"ranks of all the {result.unit}s. Headings' colours: {captions.groups_of(cut)}."
    )
    return Figure("top-words", f"Top {result.unit}s by layer", chart, data, caption)


def _columns(
    result: LayersResult, table: pd.DataFrame, layers: Sequence[int], cut: Cut, followed: int | None
) -> Any:
    """A column of words for each of these layers."""
    lines, count = int(table["line"].max()), len(layers)
    cells = _boxed(table, 0.45).assign(marker=np.where(table["new"], "●", ""))
    ticks = alt.Axis(values=[1, *range(5, lines + 1, 5)], grid=False, title="Rank", format="d")
    left = alt.X("left:Q", scale=between(-0.5, count - 0.5), axis=None)
    top = alt.Y("top:Q", scale=between(lines + 0.5, 0.5 - _HEADER), axis=ticks)
    box = [left, top, alt.X2("right:Q"), alt.Y2("bottom:Q")]
    words = alt.Chart(cells).encode(item_tooltips(result, "layer:Q", "rank:Q"))
    text, room = words.encode(alt.Y("line:Q")), alt.expr(f"{2 * _HALF_CELL / count} * width - 6")
    names = text.mark_text(align="left", dx=4, dy=0.5, fontSize=11, limit=room)
    markers = text.mark_text(align="right", dx=-3, fontSize=8)
    chosen = alt.Chart(cells[cells["row"] == followed]).encode(*box)
    drawn = [
        alt.Chart(_links(cells)).mark_rule(opacity=0.22).encode(*box),
        words.mark_rect(opacity=0.3, cornerRadius=2).encode(*box, label_styles(result)[0]),
        names.encode(left, alt.Text("word:N")),
        markers.encode(alt.X("right:Q", axis=None), alt.Text("marker:N")),
        chosen.mark_rect(filled=False, stroke=palette.INK, strokeWidth=1.5, cornerRadius=2),
        *_header(result, layers, cut, box),
        marks.clickable(words.mark_rect(opacity=0, cursor="pointer").encode(*box), "row"),
    ]
    height = np.clip(470 / (lines + _HEADER), 13.5, 22) * (lines + _HEADER)
    chart = marks.plot(drawn, max(_WIDTH, _COLUMN * count), float(height), "")
    return chart.properties(usermeta={"least_width": _LEAST_COLUMN * count})


def _boxed(table: pd.DataFrame, half_height: float) -> pd.DataFrame:
    return table.assign(
        left=table["column"] - _HALF_CELL,
        right=table["column"] + _HALF_CELL,
        top=table["line"] - half_height,
        bottom=table["line"] + half_height,
    )


def _links(cells: pd.DataFrame) -> pd.DataFrame:
    """Lines from each word to its place in the next column."""
    places = zip(cells["column"], cells["row"], strict=True)
    lines = dict(zip(places, cells["line"], strict=True))
    links = [
        (column + _HALF_CELL, line, column + 1 - _HALF_CELL, lines[column + 1, row])
        for (column, row), line in lines.items()
        if (column + 1, row) in lines
    ]
    return pd.DataFrame(links, columns=["left", "top", "right", "bottom"])


def _header(result: LayersResult, layers: Sequence[int], cut: Cut, box: list[Any]) -> list[Any]:
    chosen = layer_table(cut).set_index("layer").loc[list(layers)].reset_index()
    heads = _boxed(chosen.assign(column=range(len(layers)), line=-0.15), 0.52).assign(
        text=[f"Layer {layer}" for layer in layers], ink=chosen["colour"].map(palette.text_on)
    )
    positions = [result.layers.index(layer) for layer in layers]
    rhos = [result.stack.similarity["spearman"][pair] for pair in pairwise(positions)]
    steps = pd.DataFrame(
        [(at + 0.5, -1.35, f"ρ {rho:.2f}", rho) for at, rho in enumerate(rhos)],
        columns=["column", "line", "text", "rho"],
    )
    centred = alt.X("column:Q", axis=None), alt.Y("line:Q"), TEXT
    head = alt.Chart(heads).encode(tooltips("layer:Q", "group:N"))
    names = head.mark_text(fontWeight="bold", fontSize=11, dy=0.5)
    return [
        head.mark_rect(cornerRadius=2).encode(*box, OWN_FILL),
        names.encode(*centred, alt.Fill("ink:N", scale=None)),
        alt.Chart(steps)
        .mark_text(fontSize=12)
        .encode(*centred, alt.Tooltip("rho:Q", title="Spearman ρ")),
    ]


def rank_path(result: LayersResult, row: int, cut: Cut) -> Figure:
    at = result.words["row"].tolist().index(row)
    word, count = result.short_names()[at], len(result.words)
    table = layer_table(cut).assign(word=word, rank=result.ranks[:, at])
    scale = alt.Scale(type="log", domain=[count * 1.2, 0.85], nice=False)
    ticks = [10**n for n in range(6) if 10**n < count / 1.6] + [count]
    y = alt.Y("rank:Q", scale=scale, title="Rank (log scale)", axis=alt.Axis(values=ticks))
    base = alt.Chart(table).encode(layer_axis(result.layers), y)
    middle = alt.Chart(pd.DataFrame({"rank": [(count + 1) / 2]})).encode(y)
    layers = [
        middle.mark_rule(strokeDash=DASHED, opacity=0.5),
        base.mark_line(color=palette.NEUTRAL, strokeWidth=1.5),
        marks.dots(base, 60).encode(OWN_COLOUR, tooltips("layer:Q", "group:N", "rank:Q")),
    ]
    title = f"“{maps.shorten(word, 150)}” by layer"
    chart = marks.plot(layers, 240, 170, title, "Dashed: the middle rank")
    caption = (
        f"Rank of “{word}” (row {row}) among {count:,} {result.unit}s, by cosine with each layer's "
        "mean vector; 1 is the closest. Dashed baseline: the middle rank. Colours: "
        f"{captions.groups_of(cut)}."
    )
    data = table.drop(columns="colour")
    return Figure(f"rank-of-row-{row}", "Rank by layer", chart, data, caption)
