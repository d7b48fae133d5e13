"""How words and their labels look in every figure."""

from typing import Any

import altair as alt
import pandas as pd

from ....figures import palette
from ....figures.encodings import legend_below
from ..result import LayersResult

LABEL_TOOLTIP = alt.Tooltip("topic:N", title="label")


def word_table(result: LayersResult) -> pd.DataFrame:
    """Each word's `row`, `word` and label, which the exported tables call `topic`."""
    labels = result.words["label"].replace("", palette.NO_LABEL)
    return result.words[["row", "word"]].assign(topic=labels)


def label_channels(result: LayersResult) -> dict[str, Any]:
    """Colour by label, and shape too, for when the colours run out or cannot be told apart."""
    colours = palette.label_colours(result.labels, bool((result.words["label"] == "").any()))
    names, legend = list(colours), None
    if result.labels:
        columns = 2 if sum(len(name) + 5 for name in names) > 75 else 0
        legend = legend_below(columns=columns, symbolLimit=12, symbolOpacity=1)
    colour_scale = palette.scale(names, list(colours.values()))
    return {
        "color": alt.Color("topic:N", scale=colour_scale, legend=legend),
        "shape": alt.Shape("topic:N", scale=palette.scale(names, palette.SHAPES), legend=legend),
    }
