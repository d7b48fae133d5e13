"""How items and their labels look in every figure."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ...figures import palette
from ...figures.encodings import point_styles, tooltips
from .result import ItemResult


def item_tooltips(result: ItemResult[Any], *more: str | alt.Tooltip) -> list[alt.Tooltip]:
    word, label = alt.Tooltip("word:N", title=result.unit), alt.Tooltip("label:N", title="label")
    return tooltips(word, label, "row:Q", *more)


def word_table(result: ItemResult[Any]) -> pd.DataFrame:
    """Each word's `row`, `word` and `label`."""
    labels = result.words["label"].replace("", palette.NO_LABEL)
    return result.words[["row"]].assign(word=result.short_names(), label=labels)


def label_styles(result: ItemResult[Any]) -> list[Any]:
    """The colour and the shape of each label."""
    colours = palette.label_colours(result.labels, bool((result.words["label"] == "").any()))
    is_long = sum(len(name) + 5 for name in colours) > 75
    columns = (3 if len(colours) > 6 else 2) if is_long else 0
    return point_styles("label", colours, columns=columns, symbolLimit=12)


def sample(count: int, most: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(count)[:most])
