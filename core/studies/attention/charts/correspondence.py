"""The two correspondence maps, and their scree plot."""

from itertools import cycle
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ....figures import maps, palette
from ....figures.chart import Chart
from ....figures.encodings import legend_below
from ....figures.figure import Figure, pick
from ....measures.correspondence import SCREE_AXES
from ..paired_maps import PairedMaps

_WIDTH, _HEIGHT, _LEGEND_HEIGHT = 465, 430, 60
# Universal Dependencies' tags. Those of one row share a colour, and differ in shape.
_RELATED_TAGS = (
    ("NOUN", "PROPN"),
    ("VERB", "AUX"),
    ("ADJ", "ADV"),
    ("PRON",),
    ("DET", "NUM"),
    ("ADP", "PART"),
    ("CCONJ", "SCONJ"),
)


def attention_map(paired: PairedMaps, heads: str, followed: str | None) -> Figure:
    shares = paired.attention.analysis.shares
    titles = [f"Axis {axis + 1} ({shares[axis]:.1%} of inertia)" for axis in paired.axes]
    chart = _map(paired, paired.attention.points, titles, followed)
    titled = chart.properties(title=f"Attention, {heads.lower()}")
    return Figure("attention-map", "Attention map", titled, paired.attention.points)


def counts_map(paired: PairedMaps, followed: str | None) -> Figure:
    first, second = (f"{n + 1} ({paired.counts.analysis.shares[n]:.1%})" for n in paired.axes)
    titles = [f"Axes {first} and {second}, rotated to match", "At right angles to that"]
    chart = _map(paired, paired.counts.points, titles, followed)
    titled = chart.properties(title=f"Co-occurrence, window {paired.window}")
    return Figure("cooccurrence-map", "Co-occurrence map", titled, paired.counts.points)


def _map(paired: PairedMaps, points: pd.DataFrame, titles: list[str], followed: str | None) -> Any:
    # An untagged word takes the colour of its quarter of the attention map, on both maps.
    quarter = (paired.attention.points["x"] < 0) + 2 * (paired.attention.points["y"] < 0)
    table = points.assign(
        colour=np.array(palette.CATEGORIES)[quarter],
        text=[maps.shorten(word, 110) for word in points["word"]],
        followed=points["word"] == followed,
    ).sort_values(["followed", "contribution"], ascending=False)
    places = table[["x", "y"]].to_numpy()
    is_tagged = "tag" in table
    height = _HEIGHT - _LEGEND_HEIGHT if is_tagged else _HEIGHT
    frame = maps.Frame.around(places, _WIDTH, height)
    table["zoom"] = maps.zoom_needed(frame, places, table["text"].tolist())
    tooltip: list[Any] = [
        "word:N",
        *(["tag:N"] if is_tagged else []),
        "frequency:Q",
        *(alt.Tooltip(f"{name}:Q", format=".4f") for name in ("x", "y", "cos2")),
        alt.Tooltip("contribution:Q", format=".2%"),
    ]
    base = Chart(table).encode(**frame.position(*titles), tooltip=tooltip)
    zoom = f"{frame.unit * _WIDTH * 1.0001} / span(domain('x'))"
    dots = base.mark_point(
        filled=True, size=45 if is_tagged else 30, opacity=0.75, cursor="pointer"
    )
    by_quarter = {"color": alt.Color("colour:N", scale=None)}
    dots = dots.encode(**_by_tag(set(table["tag"])) if is_tagged else by_quarter)
    labels = base.mark_text(
        dy=-9,
        baseline="middle",
        cursor="pointer",
        fontSize=alt.expr(f"datum.zoom <= {zoom} ? {maps.LABEL_SIZE} : 0"),
        fontWeight=alt.expr("datum.followed ? 'bold' : 'normal'"),
    )
    dots.name = "words"  # Altair would otherwise name it by a hash of all its data.
    ring = base.transform_filter(alt.datum.followed).mark_point(size=130, stroke=palette.INK)
    scales = alt.selection_interval(name="zoom", bind="scales")
    return alt.layer(
        frame.cross(), dots.add_params(pick("word"), scales), ring, labels.encode(text="text:N")
    ).properties(width=_WIDTH, height=height)


def _by_tag(present: set[str]) -> dict[str, Any]:
    styles = {
        tag: (colour, shape)
        for related, colour in zip(_RELATED_TAGS, palette.CATEGORIES, strict=True)
        for tag, shape in zip(related, palette.SHAPES, strict=False)
        if tag in present
    }
    others = zip(sorted(present - set(styles)), cycle(palette.SHAPES))
    styles |= {tag: (palette.NEUTRAL, shape) for tag, shape in others}
    legend = legend_below(
        columns=8,
        columnPadding=6,
        labelFontSize=11,
        symbolOpacity=1,
        labelExpr="datum.label || 'no tag'",
    )
    colours, shapes = zip(*styles.values(), strict=True)
    return {
        "color": alt.Color("tag:N", scale=palette.scale(list(styles), colours), legend=legend),
        "shape": alt.Shape("tag:N", scale=palette.scale(list(styles), shapes), legend=legend),
    }


def scree(paired: PairedMaps) -> Figure:
    analyses = {"Attention": paired.attention.analysis, "Co-occurrence": paired.counts.analysis}
    axes = np.arange(1, SCREE_AXES + 1)
    table = pd.concat(
        pd.DataFrame({"table": name, "axis": axes, "eigenvalue": a.eigenvalues, "share": a.shares})
        for name, a in analyses.items()
    )
    colours = palette.scale(list(analyses), [palette.ACCENT, palette.NEUTRAL])
    chart = (
        Chart(table)
        .mark_bar()
        .encode(
            x=alt.X("axis:O", title="Axis").axis(labelAngle=0),
            xOffset="table:N",
            y=alt.Y("share:Q", title="Share of inertia").axis(format=".0%", tickMinStep=0.01),
            color=alt.Color("table:N", scale=colours).legend(orient="top-right", title=None),
            tooltip=["table:N", "axis:O", "eigenvalue:Q", alt.Tooltip("share:Q", format=".2%")],
        )
        .properties(width=_WIDTH, height=200, title="Scree plot")
    )
    return Figure("scree", "Scree plot", chart, table)
