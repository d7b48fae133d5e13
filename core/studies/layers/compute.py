"""The Layers study, from items and a model to a stored result."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

import pandas as pd

from ...arrays import Arrays, Floats
from ...errors import LayerscopeError
from ...inputs.items import ItemSet, require_enough
from ...inputs.units import recorded_paths
from ...measures.labels import labelling
from ...measures.registry import MEASURES, Options, measure
from ...measures.representations import Representations
from ...measures.similarity import is_constant
from ...models import checkpoints, estimates
from ...models.item_vectors import Extraction, ItemVectors
from ...progress import Progress
from ...store.stored import Parts, StoredResult
from ..base import Run
from . import notes
from .item_result import COLUMNS_FILE, ITEMS_FILE, is_counted, scored_items, types_of
from .result import vectors_file
from .settings import LayersSettings, PooledSettings
from .traits import TRAITS, nuisances, with_traits

# Raise this with any change to the numbers, so that older results are not taken for new ones.
METHOD_VERSION = 2


def compute(settings: LayersSettings, run: Run) -> StoredResult:
    item_set = settings.source.load(run.progress)
    checkpoint = checkpoints.resolve(settings.model, settings.precision)
    extraction = Extraction(item_set, checkpoint)
    others = other_columns(item_set)
    content = (item_set.fingerprint, others.to_dict("list"), extraction.identity)
    if stored := run.find_stored(
        METHOD_VERSION, *content, item_set.corpus_copies, settings.method()
    ):
        return stored

    estimates.announce(estimates.estimate_extractions([extraction], poolings=1))
    found, vectors = extract(extraction, settings, run.progress)
    layers = list(range(0 if settings.embedding_layer else 1, len(vectors)))
    if len(layers) < 2:
        raise LayerscopeError(
            f'The model "{checkpoint.source}" has one layer, so there is nothing to compare. '
            "Include the embedding layer (--embedding-layer), or choose a deeper model."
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
            *notes.on_model(found, extraction),
            *notes.on_identical_vectors(constant, settings.unit),
            *notes.on_clustering(scored_items(items)["label"], settings.unit),
            *notes.on_measures(measured, facts, layers, items, settings.unit),
        ],
        parts=parts,
        device=device,
    )


def extract(
    extraction: Extraction, settings: PooledSettings, progress: Progress
) -> tuple[ItemVectors, Floats]:
    """Run a model. Also returns the vectors in the chosen pooling, or else the model's own."""
    pooling = settings.pooling or extraction.own.poolings[0]
    found = extraction.run([pooling], settings.device, progress)
    item_set = extraction.item_set
    require_enough(item_set.name, item_set.one_of_each(found.items), found.skipped)
    if (settings.unit, pooling, found.model_facts["kind"]) == ("text", "first", "decoder"):
        raise LayerscopeError(
            f'"{extraction.checkpoint.source}" is a decoder, whose first token sees nothing of '
            "the rest of a text. Choose the pooling mean or last."
        )
    return found, found.vectors[pooling]


def equalise_constant_layers(vectors: Floats, layers: Iterable[int]) -> list[int]:
    """Find layers whose vectors differ only by rounding, and remove that noise from them."""
    constant = [layer for layer in layers if is_constant(vectors[layer])]
    vectors[constant] = vectors[constant, :1]
    return constant


def other_columns(item_set: ItemSet) -> pd.DataFrame:
    """List the cells of the table's other columns that are not blank."""
    rows = ((item.row, item_set.metadata.get(item.row, {})) for item in item_set.items)
    cells = [(row, *cell) for row, own in rows for cell in own.items()]
    return pd.DataFrame(cells, columns=["row", "heading", "value"])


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
