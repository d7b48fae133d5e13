"""How items and their labels look in every figure."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ...figures import palette
from ...figures.encodings import legend_of_panels
from .result import ItemResult

LABEL_TOOLTIP = alt.Tooltip("label:N", title="label")


def item_tooltip(result: ItemResult[Any]) -> alt.Tooltip:
    return alt.Tooltip("word:N", title=result.unit)


def word_table(result: ItemResult[Any]) -> pd.DataFrame:
    """Each word's `row`, `word` and `label`."""
    labels = result.words["label"].replace("", palette.NO_LABEL)
    return result.words[["row"]].assign(word=result.short_names(), label=labels)


def label_channels(result: ItemResult[Any]) -> dict[str, Any]:
    """Colour by label, and shape too, for when the colours run out or cannot be told apart."""
    colours = palette.label_colours(result.labels, bool((result.words["label"] == "").any()))
    names, legend = list(colours), None
    if result.labels:
        is_long = sum(len(name) + 5 for name in names) > 75
        columns = (3 if len(names) > 6 else 2) if is_long else 0
        legend = legend_of_panels(columns=columns, symbolLimit=12, symbolOpacity=1)
    colour_scale = palette.scale(names, list(colours.values()))
    return {
        "color": alt.Color("label:N", scale=colour_scale, legend=legend),
        "shape": alt.Shape("label:N", scale=palette.scale(names, palette.SHAPES), legend=legend),
    }


def sample(count: int, most: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(count)[:most])
