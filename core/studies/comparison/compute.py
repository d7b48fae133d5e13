"""From words and several models to a stored comparison."""

from dataclasses import asdict, replace

import numpy as np

from ...arrays import Floats
from ...errors import LayerscopeError
from ...inputs import catalogue
from ...inputs.words import require_enough
from ...measures.outliers import outliers
from ...measures.registry import similarity
from ...measures.representations import Representations
from ...models import checkpoints
from ...models.word_vectors import word_vectors
from ...progress import Progress
from ...store.results import StoredResult
from ..base import Run
from ..layers.compute import METHOD_VERSION, equalise_constant_layers, input_record
from ..layers.notes import on_identical_vectors, on_model
from .settings import ComparisonSettings


def compute(settings: ComparisonSettings, run: Run) -> StoredResult:
    word_set = catalogue.load_words(
        settings.words, run.progress, settings.columns, settings.encoding
    )
    distinct = {model.identity: model for model in map(checkpoints.resolve, settings.models)}
    if len(distinct) < 2:
        raise LayerscopeError(
            "A comparison needs two or more different models. Name another, or the same one "
            f'after "{checkpoints.UNTRAINED}".'
        )
    identity = (METHOD_VERSION, word_set.fingerprint, list(distinct), settings.pooling)
    if stored := run.find_stored(*identity, models=list(distinct.values())):
        return stored

    def progress_of(name: str) -> Progress:
        return lambda stage, done, total: run.progress(f"{stage}: {name}", done, total)

    models = list(distinct.values())
    names = [checkpoints.short_name(model.name) for model in models]
    found = [
        word_vectors(word_set, model, settings.pooling, settings.device, progress_of(name))
        for model, name in zip(models, names, strict=True)
    ]
    skipped = {item.row: item for one in found for item in one.skipped}
    kept = [word for word in word_set.words if word.row not in skipped]
    require_enough(word_set.name, kept, list(skipped.values()))
    run.progress("Comparing the layers", 0, 0)
    every_layer: list[Floats] = []
    notes = list(word_set.notes)
    for name, one in zip(names, found, strict=True):
        constant = equalise_constant_layers(one.vectors, range(1, len(one.vectors)))
        notes += [f"{name}: {note}" for note in (*on_model(one), *on_identical_vectors(constant))]
        shared = [word.row not in skipped for word in one.words]
        every_layer.extend(one.vectors[1:] if all(shared) else one.vectors[1:, shared])
    measures = similarity(Representations(every_layer))

    source = input_record(settings.words, word_set)
    source["words"] = len(kept)
    described = [
        {
            "name": model.name,
            "revision": model.revision,
            "layers": len(one.vectors) - 1,
            "prefix": one.model_facts["prefix"],
        }
        for model, one in zip(models, found, strict=True)
    ]
    subject = " and ".join(names) if len(names) == 2 else f"{len(names)} models"
    return run.save(
        replace(settings, words=source["source"], models=[model.name for model in models]),
        subject=f"{subject} on {word_set.name}",
        source=source,
        facts={"models": described, "skipped": [asdict(skipped[row]) for row in sorted(skipped)]},
        notes=notes,
        parts={
            "similarity.npz": {name: m.astype(np.float32) for name, m in measures.items()},
            "outliers.npz": outliers(every_layer),
        },
        device=found[0].model_facts["device"],
    )
