"""The views of a layer ablation, for its screen and its export."""

from dataclasses import replace

import pandas as pd

from ...figures import captions
from ...figures.dendrogram import dendrogram
from ...figures.heatmaps import similarity_heatmap
from ..view import View
from . import sentences
from .charts import SCORES, by_layer
from .result import STACKS, AblationResult


def layer_by_layer(result: AblationResult) -> View:
    return View(
        "Layer by layer",
        [sentences.redundant_layers(result)],
        [by_layer(result, score) for score in SCORES],
        notes=[sentences.adjacent_similarity(result)],
    )


def similarity(result: AblationResult, name: str, measure: str, linkage: str) -> View:
    """The heatmap and the dendrogram of the encoder or the decoder."""
    stack = result.stacks[name]
    cut = stack.cut(linkage)
    figures = [
        similarity_heatmap(stack, measure, cut, side=338),
        dendrogram(stack, cut, stack.height_of(cut)),
    ]
    named = [replace(figure, name=f"{name}-{figure.name}") for figure in figures]
    return View(name.capitalize(), [captions.similarity(stack, measure)], named)


def report(result: AblationResult) -> list[View]:
    stacks = [similarity(result, name, "unbiased", "average") for name in STACKS]
    return [layer_by_layer(result), *stacks]


def tables(result: AblationResult) -> dict[str, pd.DataFrame]:
    return {"layers": result.layers()}
