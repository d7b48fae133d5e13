"""The words closest to each layer's mean, and one word's rank through the layers."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ....figures import captions, maps, palette, widths
from ....figures.chart import Chart, in_panels, layered
from ....figures.encodings import layer_axis, layer_table, own_colour
from ....figures.figure import Figure, pick
from ....measures.stack import Cut
from ...items.charts import LABEL_TOOLTIP, item_tooltip, label_channels, word_table
from ..result import LayersResult

_WIDTH, _MIN_COLUMN = 684, 92
_PHONE_COLUMNS = 4
_HALF_CELL = 0.39
_HEADER = 2.2  # In rows.
_PATH_WIDTH = 240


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
    if widths.is_narrow() and len(layers) > _PHONE_COLUMNS:
        # Each panel starts with the last layer of the one above, so no step between two is lost.
        starts = range(0, len(layers) - 1, _PHONE_COLUMNS - 1)
        runs = (layers[start : start + _PHONE_COLUMNS] for start in starts)
        chart = in_panels(*(_columns(result, table, run, cut, followed) for run in runs))
    else:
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
    result: LayersResult, tops: pd.DataFrame, layers: Sequence[int], cut: Cut, followed: int | None
) -> Any:
    """A column of words for each of these layers."""
    table = tops[tops["layer"].isin(layers)]
    table = table.assign(column=table["column"] - table["column"].min())
    lines = int(table["line"].max())
    width = max(widths.fitted(_WIDTH), _MIN_COLUMN * len(layers))
    line_height = min(22.0, max(13.5, 470 / (lines + _HEADER)))
    room = 2 * _HALF_CELL * width / len(layers) - 6
    cells = _boxed(table, 0.45).assign(
        text=[maps.shorten(word, room) for word in table["word"]],
        marker=table["new"].map({True: "●", False: ""}),
    )
    x_scale = alt.Scale(domain=[-0.5, len(layers) - 0.5], nice=False, zero=False)
    y_scale = alt.Scale(domain=[lines + 0.5, 0.5 - _HEADER], nice=False, zero=False)
    ticks = alt.Axis(values=[1, *range(5, lines + 1, 5)], grid=False, title="Rank", format="d")
    box = {
        "x": alt.X("left:Q", scale=x_scale, axis=None),
        "y": alt.Y("top:Q", scale=y_scale, axis=ticks),
        "x2": "right:Q",
        "y2": "bottom:Q",
    }
    tooltip = [item_tooltip(result), LABEL_TOOLTIP, "layer:Q", "rank:Q", "row:Q"]
    words = Chart(cells).encode(tooltip=tooltip)
    colour = label_channels(result)["color"]
    text = words.encode(y="line:Q")
    return layered(
        Chart(_links(cells)).mark_rule(opacity=0.22).encode(**box),
        words.mark_rect(opacity=0.3, cornerRadius=2).encode(**box, color=colour),
        text.mark_text(align="left", dx=4, dy=0.5, fontSize=11).encode(
            x=_across("left"), text="text:N"
        ),
        text.mark_text(align="right", dx=-3, fontSize=8).encode(
            x=_across("right"), text="marker:N"
        ),
        Chart(cells[cells["row"] == followed])
        .mark_rect(filled=False, stroke=palette.INK, strokeWidth=1.5, cornerRadius=2)
        .encode(**box),
        *_header(result, layers, cut, box),
        words.mark_rect(opacity=0, cursor="pointer").encode(**box).add_params(pick("row")),
    ).properties(width=width, height=line_height * (lines + _HEADER))


def _across(field: str) -> alt.X:
    return alt.X(f"{field}:Q", axis=None)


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


def _header(
    result: LayersResult, layers: Sequence[int], cut: Cut, box: dict[str, Any]
) -> list[Any]:
    chosen = layer_table(cut).set_index("layer").loc[list(layers)].reset_index()
    heads = _boxed(chosen.assign(column=range(len(layers)), line=-0.15), 0.52).assign(
        text=[f"Layer {layer}" for layer in layers], ink=chosen["colour"].map(palette.text_on)
    )
    positions = [result.layers.index(layer) for layer in layers]
    rhos = [result.stack.similarity["spearman"][pair] for pair in pairwise(positions)]
    between = pd.DataFrame(
        [(at + 0.5, -1.35, f"ρ {rho:.2f}", rho) for at, rho in enumerate(rhos)],
        columns=["column", "line", "text", "rho"],
    )
    centred = {"x": _across("column"), "y": "line:Q", "text": "text:N"}
    head = Chart(heads).encode(tooltip=["layer:Q", "group:N"])
    return [
        head.mark_rect(cornerRadius=2).encode(**box, fill=alt.Fill("colour:N", scale=None)),
        head.mark_text(fontWeight="bold", fontSize=11, dy=0.5).encode(
            **centred, fill=alt.Fill("ink:N", scale=None)
        ),
        Chart(between).mark_text(fontSize=12).encode(**centred, tooltip="rho:Q"),
    ]


def rank_path(result: LayersResult, row: int, cut: Cut) -> Figure:
    at = result.words["row"].tolist().index(row)
    count = len(result.words)
    table = layer_table(cut).assign(word=result.short_names()[at], rank=result.ranks[:, at])
    scale = alt.Scale(type="log", domain=[count * 1.2, 0.85], nice=False)
    ticks = [10**n for n in range(6) if 10**n < count / 1.6] + [count]
    y = alt.Y("rank:Q", scale=scale, title="Rank (log scale)", axis=alt.Axis(values=ticks))
    base = Chart(table).encode(alt.X("layer:Q", **layer_axis(result.layers, _PATH_WIDTH)), y)
    middle = Chart(pd.DataFrame({"rank": [(count + 1) / 2]})).encode(y)
    chart = layered(
        middle.mark_rule(strokeDash=[3, 3], opacity=0.5),
        base.mark_line(color=palette.NEUTRAL, strokeWidth=1.5),
        base.mark_circle(size=60, opacity=1).encode(
            color=own_colour(), tooltip=[item_tooltip(result), "layer:Q", "rank:Q"]
        ),
    )
    name = maps.shorten(result.short_names()[at], 150)
    title = alt.Title(f"“{name}” by layer", subtitle="Dashed: the middle rank")
    sized = chart.properties(width=_PATH_WIDTH, height=170, title=title)
    caption = (
        f"Rank of “{result.short_names()[at]}” (row {row}) among {count:,} {result.unit}s, by "
        "cosine with each layer's mean vector; 1 is the closest. Dashed baseline: the middle "
        f"rank. Colours: {captions.groups_of(cut)}."
    )
    return Figure(
        f"rank-of-row-{row}", "Rank by layer", sized, table.drop(columns="colour"), caption
    )
