"""The views of a layer ablation, for its screen and its export."""

from dataclasses import replace

import pandas as pd

from ...figures import captions
from ...figures.dendrogram import dendrogram, tree_tables
from ...figures.heatmaps import similarity_heatmap
from ...figures.layer_costs import distance_heatmap, how_well_predicted
from ..result import cached_per_result
from ..view import View
from . import sentences
from .charts import by_layer, score_table
from .result import STACKS, AblationResult


@cached_per_result
def layer_by_layer(result: AblationResult) -> View:
    """The first figure and the first note are on the loss increase."""
    return View(
        "Layer by layer",
        [sentences.redundant_layers(result)],
        by_layer(result),
        notes=[sentences.threshold(result), sentences.adjacent_similarity(result)],
    )


@cached_per_result
def distances(result: AblationResult, name: str) -> View:
    """The encoder's or decoder's angular distances, and how well similarity predicts cost."""
    heatmap = distance_heatmap(result.measure(f"{name}-distance")["distance"], f"{name}-distance")
    heatmap = heatmap.captioned(f"The layers are the {name}'s.")
    table = score_table(result)
    notes = [how_well_predicted(table[table["series"] == name])]
    return View(f"{name.capitalize()}: blocks of adjacent layers", figures=[heatmap], notes=notes)


def similarity(result: AblationResult, name: str, measure: str, linkage: str) -> View:
    """The heatmap and the dendrogram of the encoder or the decoder."""
    stack = result.stacks[name]
    cut = stack.cut(linkage)
    figures = [
        similarity_heatmap(stack, measure, cut, side=338),
        dendrogram(stack, cut, stack.height_of(cut)),
    ]
    whose = f"The layers are the {name}'s, on {stack.item_count:,} tokens; 0 is the embeddings."
    named = [replace(one, name=f"{name}-{one.name}").captioned(whose) for one in figures]
    return View(name.capitalize(), [captions.similarity(stack, measure)], named)


def report(result: AblationResult) -> list[View]:
    stacks = [similarity(result, name, "unbiased", "average") for name in STACKS]
    runs = [distances(result, name) for name in STACKS if result.stored.has(f"{name}-distance.npz")]
    return [layer_by_layer(result), *stacks, *runs]


def tables(result: AblationResult) -> dict[str, pd.DataFrame]:
    found = {"layers": result.layers()}
    for name, stack in result.stacks.items():
        found |= tree_tables(stack, "average", f"{name}-")
    return found
