"""The views of a Layers result, for its screens and its export."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from ...figures import captions
from ...figures.dendrogram import box_plots, dendrogram
from ...figures.heatmaps import similarity_heatmap
from ...measures.groups import LINKAGES
from ...measures.similarity import FULL_NAMES
from ...measures.stack import Cut
from ..view import View, combine
from . import sentences
from .charts import multiples, projection, quality, ranks
from .result import LayersResult

HEATMAP_MEASURES = ("rv", "centred", "unbiased")
TOP_WORDS = 30


def overview(result: LayersResult) -> View:
    figure = similarity_heatmap(result.stack, "unbiased", result.stack.cut("ward"), side=235)
    best = sentences.best_layer(result) if result.clustering else sentences.why_unscored(result)
    return View(result.title, [f"{FULL_NAMES['unbiased']} compares the layers.", best], [figure])


def heatmaps(result: LayersResult, measure: str, cut: Cut) -> View:
    figures = [similarity_heatmap(result.stack, name, cut) for name in (measure, "spearman")]
    return View("Layer heatmaps", [captions.similarity(result.stack, measure)], figures)


def groups(result: LayersResult, cut: Cut, height: float) -> View:
    return View(
        f"Groups of layers: {LINKAGES[cut.linkage]}",
        [captions.groups(result.stack, cut)],
        [dendrogram(result.stack, cut, height), box_plots(result.stack, cut)],
    )


def top_row(result: LayersResult, layer: int) -> int:
    """The row of the word to follow until one is chosen: the closest to the layer's mean."""
    return int(result.words["row"][result.top_words(layer, 1)[0]])


def word_ranks(result: LayersResult, layers: Sequence[int], top: int, cut: Cut, row: int) -> View:
    figures = [ranks.top_words(result, layers, top, cut, row), ranks.rank_path(result, row, cut)]
    return View("Word ranks", [sentences.ranks(result, layers, top)], figures)


def pca_of_layer(
    result: LayersResult, layer: int, axes: projection.Axes, cut: Cut, row: int | None = None
) -> View:
    figures = [
        projection.word_map(result, layer, axes, cut, row),
        projection.correlation_circle(result, layer, axes),
        projection.top_dimensions_by_layer(result, axes, cut),
    ]
    lead = [sentences.projection(result, layer, axes)]
    return View("PCA", lead, figures, notes=sentences.turnover(result, layer, axes))


def pca_of_every_layer(
    result: LayersResult, circles: bool, axes: projection.Axes, cut: Cut, row: int | None = None
) -> View:
    figures = [
        multiples.small_multiples(result, axes, cut, row, circles),
        projection.top_dimensions_by_layer(result, axes, cut),
    ]
    return View("PCA", [sentences.projections(result, axes)], figures)


def clustering_quality(result: LayersResult, cut: Cut) -> View:
    if not result.clustering:
        return View("Clustering quality", [sentences.why_unscored(result)])
    return View(
        "Clustering quality",
        [sentences.best_layer(result)],
        [quality.nmi_by_layer(result, cut), quality.confounds(result)],
        warnings=sentences.confounds(result),
        notes=[sentences.overlap(result)],
    )


def report(result: LayersResult) -> Iterator[View]:
    stack, axes = result.stack, (0, 1)
    cut = stack.cut("ward")
    every = combine([heatmaps(result, measure, cut) for measure in HEATMAP_MEASURES])
    yield replace(every, lead=[*every.lead, captions.similarity(stack, "spearman")])
    for own in map(stack.cut, LINKAGES):
        yield groups(result, own, stack.height_of(own))
    layers = ranks.spaced_layers(result, None)
    yield word_ranks(result, layers, TOP_WORDS, cut, top_row(result, layers[0]))
    every_layer = [pca_of_every_layer(result, circles, axes, cut) for circles in (False, True)]
    yield combine([pca_of_layer(result, result.default_layer, axes, cut), *every_layer])
    yield clustering_quality(result, cut)
    if skipped := result.manifest["skipped"]:
        yield View("Skipped rows", table=pd.DataFrame(skipped))


def tables(result: LayersResult) -> dict[str, pd.DataFrame]:
    by_layer = pd.DataFrame(result.ranks.T, columns=[f"layer {n}" for n in result.layers])
    found = {
        "words": result.words_with_columns(),
        "ranks": pd.concat([result.words[["row", "word", "label"]], by_layer], axis=1),
        "skipped": pd.DataFrame(result.manifest["skipped"], columns=["row", "reason"]),
    }
    if result.has_vectors(layer := result.default_layer):
        found[f"vectors-{layer}"] = result.word_vectors(layer).reset_index()
    return found
