"""The correspondence maps of words, and their scree plot."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ....figures import maps, marks, palette
from ....figures.encodings import OWN_COLOUR, colour_by, point_styles, tooltips
from ....figures.figure import ZOOM, Figure
from ....measures.correspondence import SCREE_AXES
from ..analysis.paired_maps import PairedMaps, WordMap

_WIDTH, _HEIGHT, _LEGEND_HEIGHT = 465, 395, 60
_ON_PLANE = {"x": "across", "y": "up", "cos2": "cos²"}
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


def one_map(
    found: WordMap, axes: Sequence[int], title: str, excluded: Sequence[str], followed: str | None
) -> Figure:
    """The map on its own axes. The `title` starts with "Attention" or "Co-occurrence"."""
    titles = maps.axis_titles(found.analysis.shares, axes, "inertia")
    return _figure(found, found, title, titles, excluded, followed)


def fitted_map(paired: PairedMaps, excluded: Sequence[str], followed: str | None) -> Figure:
    """The counts' map, turned to fit that of the attention."""
    titles = [f"Rotated to match attention's axis {axis + 1}" for axis in paired.axes]
    shares = " + ".join(f"{paired.counts.analysis.shares[axis]:.1%}" for axis in paired.axes)
    title = f"Co-occurrence, window {paired.window} ({shares} of inertia)"
    return _figure(paired.counts, paired.attention, title, titles, excluded, followed)


def _figure(
    found: WordMap,
    reference: WordMap,
    title: str,
    axis_titles: list[str],
    excluded: Sequence[str],
    followed: str | None,
) -> Figure:
    """An untagged word takes the colour of its quarter of the `reference` map."""
    points, is_fitted = found.points, found is not reference
    quoted = [f"“{word}”" for word in excluded]
    subtitle = [maps.shorten(f"Excluded: {' '.join(quoted) or 'no word'}", _WIDTH - 40, 12)]
    if "tag" in points:
        height, colours = (
            _HEIGHT - _LEGEND_HEIGHT,
            "Colour and shape: a word's commonest part of speech",
        )
    else:
        where = "the attention" if is_fitted else "this"
        height, colours = _HEIGHT, f"Colour: the word's quarter of {where} map"
        subtitle.append(colours)
    quarter = (reference.points["x"] < 0) + 2 * (reference.points["y"] < 0)
    frame = maps.Frame.around(points[["x", "y"]].to_numpy(), _WIDTH, height)
    coloured = points.assign(colour=np.array(palette.CATEGORIES)[quarter])
    chart = frame.plot(word_layers(coloured, frame, axis_titles, followed), title, subtitle)
    fitted = ", rotated to fit the attention map" if is_fitted else ""
    caption = (
        f"{title}. Correspondence analysis of {len(points):,} words, in principal coordinates"
        f"{fitted}. {colours}. Excluded: {', '.join(quoted) or 'no word'}."
    )
    kind = title.partition(",")[0]
    return Figure(f"{kind.lower().replace('-', '')}-map", f"{kind} map", chart, points, caption)


def word_layers(
    points: pd.DataFrame,
    frame: maps.Frame,
    titles: list[str],
    followed: str | None,
    landmarks: pd.DataFrame | None = None,
) -> list[Any]:
    """Words that can be clicked, and more of whose names appear as the user zooms.

    A word has the colour and shape of its `tag`, or else its own `colour`. No name covers the
    `text` of one of the `landmarks`.
    """
    table = points.assign(
        text=[maps.shorten(word, 110) for word in points["word"]],
        followed=points["word"] == followed,
    ).sort_values(["followed", "contribution"], ascending=False)
    named = pd.concat([landmarks, table])
    needed = maps.zoom_needed(named[["x", "y"]].to_numpy() / frame.unit, named["text"].tolist())
    table["zoom"] = np.where(table["followed"], 0, needed[len(named) - len(table) :])
    tag = ["tag:N"] if "tag" in table else []
    numbers = (alt.Tooltip(f"{k}:Q", title=title, format=".4f") for k, title in _ON_PLANE.items())
    tooltip = tooltips("word:N", *tag, "frequency:Q", *numbers, contribution=".2%")
    styles = _by_tag(set(table["tag"])) if tag else [OWN_COLOUR]
    dots = frame.points(table, titles, 45 if tag else 30).encode(*styles, tooltip)
    zoom = alt.selection_interval(name=ZOOM, bind="scales", translate=_DRAG)
    return [
        marks.clickable(dots, "word").add_params(zoom),
        marks.ring(maps.layer(table[table["followed"]]), 130),
        *frame.names(table, tooltip),
    ]


def _by_tag(present: set[str]) -> list[Any]:
    styles = {
        tag: (colour, shape)
        for related, colour in zip(_RELATED_TAGS, palette.CATEGORIES, strict=True)
        for tag, shape in zip(related, palette.SHAPES, strict=False)
        if tag in present
    }
    others = zip(sorted(present - set(styles)), cycle(palette.SHAPES))
    styles |= {tag: (palette.NEUTRAL, shape) for tag, shape in others}
    return point_styles(
        "tag",
        {tag: colour for tag, (colour, _) in styles.items()},
        [shape for _, shape in styles.values()],
        columns=8,
        columnPadding=6,
        labelFontSize=11,
        labelExpr="datum.label || 'no tag'",
    )


def scree(word_maps: dict[str, WordMap]) -> Figure:
    rows = [
        (name, axis + 1, found.analysis.eigenvalues[axis], found.analysis.shares[axis])
        for name, found in word_maps.items()
        for axis in range(SCREE_AXES)
    ]
    table = pd.DataFrame(rows, columns=["table", "axis", "eigenvalue", "share"])
    bars = alt.Chart(table).encode(
        alt.X("axis:O", title="Axis", axis=alt.Axis(labelAngle=0)),
        alt.XOffset("table:N"),
        alt.Y("share:Q", title="Share of inertia", axis=alt.Axis(format=".0%", tickMinStep=0.01)),
        colour_by("table", list(word_maps), [palette.ACCENT, palette.NEUTRAL], orient="top-right"),
        tooltips(alt.Tooltip("table:N", title="map"), "axis:O", "eigenvalue:Q", share=".2%"),
    )
    chart = marks.plot([bars.mark_bar()], _WIDTH, 200, "How much each axis shows (scree plot)")
    caption = (
        "Share of inertia on each axis of each correspondence analysis, for the words on the maps."
    )
    return Figure("scree", "Scree plot", chart, table, caption)
