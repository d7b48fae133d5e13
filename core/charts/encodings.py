"""How layers, layer groups and topics look in every figure."""

from typing import Any

import altair as alt
import pandas as pd

from ..studies.layers.result import Cut, LayersResult, LayerStack
from . import palette


def layer_axis(layers: list[int], pixels: int) -> dict[str, Any]:
    """The scale and axis of a position channel with a slot for each layer."""
    step = next(n for n in (1, 2, 4, 8, 16, len(layers)) if pixels * n / len(layers) >= 18)
    values = [layer for layer in layers if layer % step == 0]
    return {
        "scale": alt.Scale(domain=[layers[0] - 0.5, layers[-1] + 0.5], nice=False, zero=False),
        "axis": alt.Axis(
            values=values,
            tickCount=len(values),
            format="d",
            grid=False,
            title="Layer",
            labelOverlap=False,
        ),
    }


def group_colours(cut: Cut) -> dict[int, str]:
    """By layer."""
    colours = palette.repeated(palette.GROUPS, len(cut.groups))
    return {n: colour for group, colour in zip(cut.groups, colours, strict=True) for n in group}


def layer_table(result: LayerStack, cut: Cut) -> pd.DataFrame:
    """`layer`, its `group`, and the group's `colour`."""
    layers = pd.Series(result.layers)
    columns = {"group": layers.map(cut.name_of), "colour": layers.map(group_colours(cut))}
    return pd.DataFrame({"layer": layers, **columns})


def own_colour(field: str = "colour") -> alt.Color:
    return alt.Color(f"{field}:N", scale=None)


def word_table(result: LayersResult) -> pd.DataFrame:
    """`row`, `word` and `topic`."""
    topic = result.words["label"].replace("", palette.NO_LABEL)
    return result.words[["row", "word"]].assign(topic=topic)


def topic_channels(result: LayersResult, legend: bool = True) -> dict[str, Any]:
    """Colour by topic, and shape too, for when the colours run out or cannot be told apart."""
    colours = palette.topic_colours(result.topics, bool((result.words["label"] == "").any()))
    shown = None
    if legend and result.topics:
        wide = sum(len(topic) + 5 for topic in colours) > 75
        shown = alt.Legend(
            orient="bottom", title=None, columns=2 if wide else 0, symbolLimit=12, symbolOpacity=1
        )
    names = list(colours)
    return {
        "color": alt.Color(
            "topic:N", scale=palette.scale(names, list(colours.values())), legend=shown
        ),
        "shape": alt.Shape("topic:N", scale=palette.scale(names, palette.SHAPES), legend=shown),
    }
