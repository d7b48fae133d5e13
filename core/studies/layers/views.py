"""The views of a Layers result, for its screens and its export."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from ...figures import captions, small
from ...figures.dendrogram import box_plots, dendrogram, tree_tables, trees_compared
from ...figures.heatmaps import similarity_heatmap
from ...measures.groups import LINKAGES
from ...measures.stack import Cut
from ..items.result import SENSES_NOTE
from ..result import cached_per_result
from ..view import View, combine
from . import group_scores, sentences
from .charts import projection, quality, ranks
from .other_models import SCORES, best_rows
from .questions import questions
from .result import LayersResult

HEATMAP_MEASURES = ("unbiased", "linear", "rv")
TOP_WORDS = 30


def overview(result: LayersResult) -> View:
    stack, cut = result.stack, result.stack.cut()
    figure = similarity_heatmap(stack, "unbiased", cut, side=small.HEIGHT + 25, with_curve=False)
    return View(result.title, [captions.groups(stack, cut)], [figure])


def heatmaps(result: LayersResult, measure: str, cut: Cut) -> View:
    figures = [similarity_heatmap(result.stack, name, cut) for name in (measure, "spearman")]
    lead = [captions.similarity(result.stack, measure)]
    return View("Layer heatmaps", lead, figures, warnings=sentences.dominance(result))


def groups(result: LayersResult, cut: Cut, height: float) -> View:
    """The third figure compares the three trees."""
    stack = result.stack
    return View(
        f"Groups of layers: {LINKAGES[cut.linkage]}",
        [captions.groups(stack, cut)],
        [dendrogram(stack, cut, height), box_plots(stack, cut), trees_compared(stack, cut)],
        warnings=[*captions.split_groups(cut), *sentences.dominance(result)],
        notes=captions.agreement_of_trees(stack, cut),
    )


def top_row(result: LayersResult, layer: int) -> int:
    """The row of the word to follow until one is chosen: the closest to the layer's mean."""
    return int(result.words["row"][result.top_words(layer, 1)[0]])


def word_ranks(result: LayersResult, layers: Sequence[int], top: int, cut: Cut, row: int) -> View:
    figures = [ranks.top_words(result, layers, top, cut, row), ranks.rank_path(result, row, cut)]
    return View(
        f"{result.unit.capitalize()} ranks", [sentences.ranks(result, layers, top)], figures
    )


def pca_of_layer(
    result: LayersResult, layer: int, axes: projection.Axes, cut: Cut, row: int | None = None
) -> View:
    figures = [
        projection.word_map(result, layer, axes, cut, row),
        projection.correlation_circle(result, layer, axes),
        projection.top_dimensions_by_layer(result, axes, cut),
    ]
    lead, notes = sentences.projection(result, layer, axes)
    warnings = sentences.dominance(result, dimensions=not result.settings.standardise)
    return View("PCA", [lead], figures, warnings, notes)


def pca_of_every_layer(
    result: LayersResult, circles: bool, axes: projection.Axes, cut: Cut, row: int | None = None
) -> View:
    figures = [
        projection.small_multiples(result, axes, cut, row, circles),
        projection.top_dimensions_by_layer(result, axes, cut),
    ]
    warnings = sentences.dominance(result, dimensions=not result.settings.standardise)
    return View("PCA", [sentences.projections(result, axes)], figures, warnings)


def best_layer(result: LayersResult, cut: Cut) -> View:
    """Neighbour agreement, with the k-means NMI of Ait Saada et al. beside it."""
    figures, notes = [], []
    if result.neighbours:
        figures.append(quality.neighbours_by_layer(result, cut))
    if result.clustering:
        figures.append(quality.nmi_by_layer(result, cut))
        notes = [sentences.best_by_nmi(result)] if result.neighbours else []
        if found := group_scores.explained(result, cut):
            notes.append(group_scores.finding(found, len(cut.groups)))
    warnings = [SENSES_NOTE] if result.labels_are_senses else []
    warnings += sentences.dominance(result) if result.clustering else []
    return View("Best layer", [sentences.best_layer(result)], figures, warnings, notes)


def scores_by_layer(result: LayersResult) -> pd.DataFrame:
    columns = {}
    if result.neighbours:
        columns[SCORES["neighbours"]] = result.neighbours["agreement"]
    if result.clustering:
        columns[SCORES["nmi"]] = result.clustering["nmi"].mean(axis=1)
    return pd.DataFrame(columns, pd.Index(result.layers, name="Layer")).round(3)


@cached_per_result
def against_other_models(
    result: LayersResult, others: tuple[LayersResult, ...], score: str
) -> View:
    """It has no figure or table if no labelled item is read by all of the models."""
    if (figure := quality.models_compared([result, *others], score)) is None:
        return View("Other models")
    peaks = best_rows(figure.table, score)[["model", "layer", score]].to_numpy()
    form = ".1%" if score == "neighbours" else ".2f"
    rows = [(model, str(layer), f"{best:{form}}") for model, layer, best in peaks]
    table = pd.DataFrame(rows, columns=["Model", "Best layer", SCORES[score]])
    asked = questions([result, *others], f"these {result.unit}s") if score == "neighbours" else ()
    notes = [f"{claim.statement} {claim.finding} {claim.baseline}" for claim in asked]
    return View("Other models", figures=[figure], notes=notes, table=table)


@cached_per_result
def what_clusters_follow(result: LayersResult) -> View:
    return View(
        "What k-means finds",
        figures=[quality.confounds(result)],
        warnings=sentences.confounds(result),
        notes=[sentences.overlap(result)],
    )


def report(result: LayersResult) -> Iterator[View]:
    stack, axes = result.stack, (0, 1)
    cut = stack.cut()
    every = combine([heatmaps(result, measure, cut) for measure in HEATMAP_MEASURES])
    yield replace(every, lead=[*every.lead, captions.similarity(stack, "spearman")])
    for own in map(stack.cut, LINKAGES):
        yield groups(result, own, stack.height_of(own))
    layers = ranks.spaced_layers(result, None)
    yield word_ranks(result, layers, TOP_WORDS, cut, top_row(result, layers[0]))
    every_layer = [pca_of_every_layer(result, circles, axes, cut) for circles in (False, True)]
    yield combine([pca_of_layer(result, result.default_layer, axes, cut), *every_layer])
    yield best_layer(result, cut)
    if result.clustering:
        yield what_clusters_follow(result)
    if skipped := result.manifest["skipped"]:
        yield View("Skipped rows", table=pd.DataFrame(skipped))


def tables(result: LayersResult) -> dict[str, pd.DataFrame]:
    by_layer = pd.DataFrame(result.ranks.T, columns=[f"layer {n}" for n in result.layers])
    found = {
        "words": result.words_with_columns(),
        "ranks": pd.concat([result.words[["row", "word", "label"]], by_layer], axis=1),
        "skipped": pd.DataFrame(result.manifest["skipped"], columns=["row", "reason"]),
    }
    for linkage in LINKAGES:
        found |= tree_tables(result.stack, linkage)
    if result.has_vectors(layer := result.default_layer):
        found[f"vectors-{layer}"] = result.word_vectors(layer).reset_index()
    return found
