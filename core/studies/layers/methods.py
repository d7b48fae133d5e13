"""The methods paragraph of a Layers result."""

from collections.abc import Iterator

from ...measures.effort import effort_for
from ...measures.resampling import RESAMPLES
from ...measures.stack import Cut
from ...models.loading.checkpoints import short_name
from ...references import Citations
from ...wording import counted
from .. import phrases
from ..items.methods import (
    copies,
    items,
    neighbours,
    pooling,
    reading,
    sampling,
    similarity,
)
from ..items.result import scored_items
from .result import LayersResult


def data(result: LayersResult) -> str:
    model = short_name(result.facts["model"]["name"])
    return f"Data: {items(result.manifest, result.unit, len(result.words))}, read by {model}."


def paragraph(result: LayersResult, cite: Citations, cut: Cut | None = None) -> Iterator[str]:
    model, settings, unit = result.facts["model"], result.settings, result.unit
    stack = "encoder's " if model["kind"] == "encoder-decoder" else ""
    embeddings = ", and its embeddings as layer 0," if 0 in result.layers else ""
    yield (
        f"Following {cite.in_text('aitsaada2021')}, we compared the {result.layers[-1]} {stack}"
        f"layers of {phrases.model(model)}{embeddings} on "
        f"{items(result.manifest, unit, len(result.words))}."
    )
    yield from phrases.credit(result.catalogue_entry, cite)
    yield from sampling(settings)
    yield phrases.skipped(result.manifest, "the model")
    yield from copies(result.manifest, "Similarities, trees and scores used one row of each group.")
    yield pooling(unit, model.get("pooling", settings.pooling))
    yield from reading(result.manifest, [model], unit)
    if model["final_norm"]:
        yield "The last layer was read after the model's final normalisation."
    yield from similarity(unit, cite, "linear and unbiased")
    yield from _groups(result, cite, cut or result.stack.cut())
    scaled = "standardised" if settings.standardise else "centred, unstandardised"
    yield f"Principal components were those of each layer's {scaled} vectors."
    if result.neighbours:
        yield from _neighbours(result)
    if result.clustering:
        yield from _clustering(result, cite)
    yield f"The random seed was {settings.seed}."


def _groups(result: LayersResult, cite: Citations, cut: Cut) -> Iterator[str]:
    stack = result.stack
    trees = {
        "adjacent": "average linkage of adjacent layers on 1 − unbiased CKA",
        "ward": f"Ward's method {cite('ward1963')} on the layers' mean vectors",
        "average": "average linkage on the cosine distance between the layers' mean vectors",
    }
    suggested = len(stack.cut(cut.linkage).groups)
    how = (
        "as suggested by" if len(cut.groups) == suggested else f"by choice, not the {suggested} of"
    )
    yield (
        f"The layers were grouped by {trees.pop(cut.linkage)}. The tree was cut into "
        f"{counted(len(cut.groups), 'group')} ({'; '.join(cut.names)}), {how} the widest gap "
        "between its joins."
    )
    yield (
        f"It was compared, by the adjusted Rand index {cite('hubert1985')}, with the trees from "
        f"{' and from '.join(trees.values())}; random blocks of layers gave the baseline."
    )
    halves = " (random halves, for the adjacent-layer tree)"
    yield (
        f"A group's stability was the share of {RESAMPLES} resamples of the {stack.unit}"
        f"{halves if 'adjacent_resampled' in stack.dendrograms else ''} that gave it again."
    )


def _neighbours(result: LayersResult) -> Iterator[str]:
    yield from neighbours(result.unit, result.labels_are_senses)
    yield "For that, vectors were scaled to unit length and then standardised in each dimension."
    yield (
        f"Agreement was scored on {counted(len(result.neighbours['items']), result.unit)} with "
        f"{counted(len(result.labels), 'label')}, against {RESAMPLES} shuffles of the labels, and "
        f"chose the best layer; 95% intervals and ties came from {RESAMPLES} resamples."
    )


def _clustering(result: LayersResult, cite: Citations) -> Iterator[str]:
    labels = scored_items(result.words)["label"]
    labelled, classes = len(labels), labels.nunique()
    effort, seeds = effort_for(labelled, classes), result.clustering["nmi"].shape[1]
    # The number of starts is not stored. It is this effort's only if the number of seeds is too.
    starts = (
        f", each the best of {counted(effort.starts, 'start')}" if seeds == effort.seeds else ""
    )
    fitted = (
        f", fitted to a random {effort.fitted_items:,}" if effort.fitted_items < labelled else ""
    )
    adjusted = "" if result.labels_are_senses else f" {cite('vinh2010')}"
    yield (
        f"The raw vectors of the {labelled:,} labelled {result.unit}s were clustered by k-means (k "
        f"= {classes}; {seeds} seeds{starts}{fitted}) and scored by normalised mutual "
        f"information with the labels {cite('strehl2002')}, beside shuffled labels and mutual "
        f"information adjusted for chance{adjusted}."
    )
    if result.residuals:
        removed = ", with subword split and sentence-initial position regressed out"
        yield f"We did the same on standardised vectors{'' if result.unit == 'text' else removed}."
