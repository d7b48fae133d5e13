"""From items and several models to a stored comparison."""

from dataclasses import asdict, replace

import numpy as np

from ...arrays import Floats
from ...errors import LayerscopeError
from ...inputs.items.item_set import require_enough
from ...inputs.units import recorded_paths
from ...measures.outliers import outliers
from ...measures.representations import Representations
from ...models import estimates
from ...models.loading import checkpoints
from ...models.vectors.item_vectors import Extraction
from ...progress import about
from ...store.stored import StoredResult
from ..base import Run
from ..items.notes import on_identical_vectors, on_model
from ..items.vectors import equalise_constant_layers, extract
from ..layer_measures import similarity
from .changes import changes
from .settings import ComparisonSettings

# Raise this with any change to the numbers, so that older results are not taken for new ones.
_METHOD_VERSION = 3


def compute(settings: ComparisonSettings, run: Run) -> StoredResult:
    item_set = settings.source.load(run.progress)
    models = checkpoints.resolve_distinct(settings.models, settings.precision)
    if len(models) < 2:
        raise LayerscopeError(
            "A comparison needs two or more different models. Name another, or the same one "
            f'after "{checkpoints.UNTRAINED}".'
        )
    extractions = [Extraction(item_set, model) for model in models]
    identity = (item_set.fingerprint, [one.identity for one in extractions], settings.method())
    if stored := run.find_stored(_METHOD_VERSION, item_set.corpus_copies, *identity):
        return stored

    estimates.announce(estimates.estimate_extractions(extractions, poolings=1))
    names = [checkpoints.short_name(model.name) for model in models]
    found = [
        extract(extraction, settings, about(name, run.progress))
        for extraction, name in zip(extractions, names, strict=True)
    ]
    skipped = {item.row: item for one, _ in found for item in one.skipped}
    kept = item_set.one_of_each([item for item in item_set.items if item.row not in skipped])
    require_enough(item_set.name, kept, list(skipped.values()))
    rows = {item.row for item in kept}
    run.progress("Comparing the layers", 0, 0)
    by_model: list[list[Floats]] = []
    notes = []
    for name, extraction, (one, vectors) in zip(names, extractions, found, strict=True):
        constant = equalise_constant_layers(vectors, range(1, len(vectors)))
        own_notes = (*on_model(one, extraction), *on_identical_vectors(constant, settings.unit))
        notes += [f"{name}: {note}" for note in own_notes]
        shared = [item.row in rows for item in one.items]
        by_model.append(list(vectors[1:] if all(shared) else vectors[1:, shared]))
    every_layer = [layer for own in by_model for layer in own]
    measures = similarity(Representations(every_layer))

    source = settings.source.record(item_set)
    source["words"] = len(kept)
    described = [
        {
            "name": model.name,
            "revision": model.revision,
            "layers": len(vectors) - 1,
            "prefix": one.model_facts["prefix"],
        }
        for model, (one, vectors) in zip(models, found, strict=True)
    ]
    subject = " and ".join(names) if len(names) == 2 else f"{len(names)} models"
    return run.save(
        replace(settings, words=recorded_paths(source), models=[model.name for model in models]),
        subject=f"{subject} on {item_set.name}",
        source=source,
        facts={"models": described, "skipped": [asdict(skipped[row]) for row in sorted(skipped)]},
        notes=notes,
        parts={
            "similarity.npz": {name: m.astype(np.float32) for name, m in measures.items()},
            "outliers.npz": outliers(every_layer),
            **changes(extractions, by_model, kept, settings),
        },
        device=found[0][0].model_facts["device"],
    )
