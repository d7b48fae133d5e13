"""The Layers study, from items and a model to a stored result."""

from dataclasses import asdict, replace
from typing import Any

import pandas as pd

from ...arrays import Arrays, Floats
from ...errors import LayerscopeError
from ...inputs.units import recorded_paths
from ...measures.labels import labelling
from ...measures.representations import Representations
from ...models import estimates
from ...models.loading import checkpoints
from ...models.vectors.item_vectors import Extraction
from ...progress import Progress
from ...store.stored import Parts, StoredResult
from ...tasks.rows import types_of
from ..base import Run
from ..items.notes import on_identical_vectors, on_model
from ..items.result import COLUMNS_FILE, ITEMS_FILE, is_counted, scored_items
from ..items.vectors import equalise_constant_layers, extract, other_columns
from ..layer_measures import MEASURES, Options, measure
from . import notes
from .result import vectors_file
from .settings import LayersSettings
from .traits import TRAITS, nuisances, with_traits

# Raise this with any change to the numbers, so that older results are not taken for new ones.
_METHOD_VERSION = 2


def compute(settings: LayersSettings, run: Run) -> StoredResult:
    item_set = settings.source.load(run.progress)
    checkpoint = checkpoints.resolve(settings.model, settings.precision)
    extraction = Extraction(item_set, checkpoint)
    others = other_columns(item_set)
    content = (item_set.fingerprint, others.to_dict("list"), extraction.identity)
    if stored := run.find_stored(
        _METHOD_VERSION, *content, item_set.corpus_copies, settings.method()
    ):
        return stored

    estimates.announce(estimates.estimate_extractions([extraction], poolings=1))
    found, vectors = extract(extraction, settings, run.progress)
    layers = list(range(0 if settings.embedding_layer else 1, len(vectors)))
    if len(layers) < 2:
        raise LayerscopeError(
            f'The model "{checkpoint.source}" has one layer, so there is nothing to compare. '
            "Include the embedding layer, or choose a deeper model.",
            embedding_layer=True,
        )
    constant = equalise_constant_layers(vectors, layers)
    items = with_traits(found.items, found.split, settings.unit)
    items["counted_as"] = item_set.counted_as(found.items)
    measured, facts = _measure(vectors[layers[0] :], items, settings, run.progress)
    parts: Parts = {
        ITEMS_FILE: items,
        **({} if others.empty else {COLUMNS_FILE: others}),
        **measured,
        **{vectors_file(layer): {"vectors": vectors[layer]} for layer in layers},
    }

    run.progress("Saving the result", 0, 0)
    source = settings.source.record(item_set)
    model = {"name": checkpoint.name, "revision": checkpoint.revision, **found.model_facts}
    model["pooling"], device = next(iter(found.vectors)), model.pop("device")
    return run.save(
        replace(settings, words=recorded_paths(source), model=checkpoint.name),
        subject=f"{checkpoints.short_name(checkpoint.name)} on {item_set.name}",
        source=source,
        facts={
            "model": model,
            "layers": layers,
            "skipped": list(map(asdict, found.skipped)),
            **facts,
        },
        notes=[
            *on_model(found, extraction),
            *on_identical_vectors(constant, settings.unit),
            *notes.on_clustering(scored_items(items)["label"], settings.unit),
            *notes.on_measures(measured, facts, layers, items, settings.unit),
        ],
        parts=parts,
        device=device,
    )


def _measure(
    vectors: Floats, items: pd.DataFrame, settings: LayersSettings, progress: Progress
) -> tuple[dict[str, Arrays], dict[str, Any]]:
    """Compute every measure. Returns their files, and facts for the manifest."""
    data = Representations(
        vectors,
        items["label"],
        traits={name: items[name] for name in TRAITS[settings.unit]},
        nuisances=nuisances(items, settings.unit),
        types=types_of(items, settings.unit),
        texts=items["context"],
        is_counted=is_counted(items),
    )
    labelled = labelling(data)
    files = measure(data, Options(settings.seed, settings.standardise, progress))
    senses = bool(labelled and labelled.are_senses)
    return files, {"measures": list(MEASURES), "labels_are_senses": senses}
