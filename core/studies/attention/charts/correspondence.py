"""The two correspondence maps, and their scree plot."""

from dataclasses import replace
from itertools import cycle
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ....figures import maps, palette, widths
from ....figures.chart import Chart, layered
from ....figures.encodings import legend_below
from ....figures.figure import ZOOM, Figure, pick
from ....measures.correspondence import SCREE_AXES
from ..analysis.paired_maps import PairedMaps, WordMap

_WIDTH, _HEIGHT, _LEGEND_HEIGHT = 465, 395, 60
# A finger that moves over a map is scrolling the page.
_DRAG = "[pointerdown[event.pointerType !== 'touch'], window:pointerup] > window:pointermove!"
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
    points = paired.attention.points
    chart = _map(points, points, _axis_titles(paired.attention, paired.axes), followed)
    titled = chart.properties(title=f"Attention, {heads.lower()}")
    return Figure("attention-map", "Attention map", titled, paired.attention.points)


def counts_map(paired: PairedMaps, followed: str | None) -> Figure:
    titles = [f"Rotated to match attention's axis {axis + 1}" for axis in paired.axes]
    shares = " + ".join(f"{paired.counts.analysis.shares[axis]:.1%}" for axis in paired.axes)
    chart = _map(paired.attention.points, paired.counts.points, titles, followed)
    titled = chart.properties(title=f"Co-occurrence, window {paired.window} ({shares} of inertia)")
    return Figure("cooccurrence-map", "Co-occurrence map", titled, paired.counts.points)


def counts_alone(
    found: WordMap, axes: tuple[int, int], window: int, followed: str | None
) -> Figure:
    chart = _map(found.points, found.points, _axis_titles(found, axes), followed)
    titled = chart.properties(title=f"Co-occurrence, window {window}")
    return Figure("cooccurrence-map", "Co-occurrence map", titled, found.points)


def with_exclusions(figure: Figure, words: list[str], is_alone: bool) -> Figure:
    """State on a map which words were taken off it, and what its colours mean."""
    quoted = [f"“{word}”" for word in words]
    while maps.text_width(" ".join(quoted)) > widths.fitted(_WIDTH) - 70:
        quoted.pop()
    more = f" and {len(words) - len(quoted)} more" if len(quoted) < len(words) else ""
    lines = [f"Excluded: {' '.join(quoted)}{more}" if words else "No word is excluded"]
    if "tag" not in figure.table:
        where = "" if is_alone else " on the first map"
        lines.append(f"Colour: the quadrant in which a word lies{where}")
    title = alt.Title(figure.chart.title, subtitle=lines, subtitleFontSize=11)
    caption = f"Excluded: {', '.join(f'“{word}”' for word in words) or 'no word'}."
    return replace(figure, chart=figure.chart.properties(title=title)).captioned(caption)


def _axis_titles(found: WordMap, axes: tuple[int, int]) -> list[str]:
    return [f"Axis {axis + 1} ({found.analysis.shares[axis]:.1%} of inertia)" for axis in axes]


def _map(
    reference: pd.DataFrame, points: pd.DataFrame, titles: list[str], followed: str | None
) -> Any:
    """An untagged word takes the colour of its quarter of the `reference` map."""
    quarter = (reference["x"] < 0) + 2 * (reference["y"] < 0)
    height = _HEIGHT - _LEGEND_HEIGHT if "tag" in points else _HEIGHT
    frame = maps.Frame.around(points[["x", "y"]].to_numpy(), widths.fitted(_WIDTH), height)
    coloured = points.assign(colour=np.array(palette.CATEGORIES)[quarter])
    return word_map(coloured, frame, titles, followed)


def word_map(
    points: pd.DataFrame,
    frame: maps.Frame,
    titles: list[str],
    followed: str | None,
    landmarks: pd.DataFrame | None = None,
) -> Any:
    """Words that can be clicked, and more of whose names appear as the user zooms.

    A word has the colour and shape of its `tag`, or else its own `colour`. `landmarks` are larger
    points, each with a `text` and a `colour`, which are named before any word is.
    """
    table = points.assign(
        text=[maps.shorten(word, 110) for word in points["word"]],
        followed=points["word"] == followed,
    ).sort_values(["followed", "contribution"], ascending=False)
    is_tagged = "tag" in table
    named = pd.concat([landmarks, table])
    needed = maps.zoom_needed(frame, named[["x", "y"]].to_numpy(), named["text"].tolist())
    table["zoom"] = np.where(table["followed"], 1, needed[len(named) - len(table) :])
    table["half_width"] = table["text"].map(maps.text_width) / 2
    tooltip: list[Any] = [
        "word:N",
        *(["tag:N"] if is_tagged else []),
        "frequency:Q",
        *(alt.Tooltip(f"{name}:Q", format=".4f") for name in ("x", "y", "cos2")),
        alt.Tooltip("contribution:Q", format=".2%"),
    ]
    # Layers share their axes, so only the dots describe them.
    base = Chart(table).encode(x="x:Q", y="y:Q")
    zoom = f"{frame.unit * frame.width * 1.0001} / span(domain('x'))"
    dots = base.mark_point(
        filled=True, size=45 if is_tagged else 30, opacity=0.75, cursor="pointer"
    )
    own_colour = {"color": alt.Color("colour:N", scale=None)}
    colours = _by_tag(set(table["tag"])) if is_tagged else own_colour
    dots = dots.encode(**frame.position(*titles), **colours, tooltip=tooltip)
    # A name by the edge moves in, for as long as its point is in view.
    x = "scale('x', datum.x)"
    inside = f"clamp({x}, datum.half_width, {frame.width} - datum.half_width) - {x}"
    halo, labels = maps.with_halo(
        base.encode(text="text:N"),
        dx=alt.expr(f"inrange({x}, [0, {frame.width}]) ? {inside} : 0"),
        dy=-9,
        baseline="middle",
        cursor="pointer",
        fontSize=alt.expr(f"datum.zoom <= {zoom} ? {maps.LABEL_SIZE} : 0"),
        fontWeight=alt.expr("datum.followed ? 'bold' : 'normal'"),
    )
    ring = base.transform_filter(alt.datum.followed).mark_point(size=130, stroke=palette.INK)
    scales = alt.selection_interval(name=ZOOM, bind="scales", translate=_DRAG)
    layers = [
        frame.cross(),
        dots.add_params(pick("word"), scales),
        ring,
        halo,
        labels.encode(tooltip=tooltip),
    ]
    if landmarks is not None:
        marks = Chart(landmarks).encode(x="x:Q", y="y:Q", tooltip="text:N")
        squares = marks.mark_square(size=110, opacity=1, stroke=palette.INK)
        names = maps.with_halo(marks.encode(text="text:N"), dy=-13, fontSize=13, fontWeight="bold")
        layers += [squares.encode(**own_colour), *names]
    return layered(*layers).properties(width=frame.width, height=frame.height)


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


def scree(word_maps: dict[str, WordMap]) -> Figure:
    analyses = {name: found.analysis for name, found in word_maps.items()}
    rows = [
        (name, axis + 1, found.eigenvalues[axis], found.shares[axis])
        for name, found in analyses.items()
        for axis in range(SCREE_AXES)
    ]
    table = pd.DataFrame(rows, columns=["table", "axis", "eigenvalue", "share"])
    colours = palette.scale(list(analyses), [palette.ACCENT, palette.NEUTRAL])
    chart = (
        Chart(table)
        .mark_bar()
        .encode(
            x=alt.X("axis:O", title="Axis", axis=alt.Axis(labelAngle=0)),
            xOffset="table:N",
            y=alt.Y(
                "share:Q", title="Share of inertia", axis=alt.Axis(format=".0%", tickMinStep=0.01)
            ),
            color=alt.Color(
                "table:N", scale=colours, legend=alt.Legend(orient="top-right", title=None)
            ),
            tooltip=["table:N", "axis:O", "eigenvalue:Q", alt.Tooltip("share:Q", format=".2%")],
        )
        .properties(width=widths.fitted(_WIDTH), height=200, title="Scree plot")
    )
    return Figure("scree", "Scree plot", chart, table)
