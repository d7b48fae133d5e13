"""From words and several models to a stored comparison."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from ... import environment
from ...arrays import Floats
from ...errors import LayerscopeError
from ...inputs import catalogue
from ...inputs.columns import Choices, choice_flags
from ...inputs.words import require_enough
from ...measures import ranks, similarity
from ...models import checkpoints
from ...models.options import check_device_name
from ...models.word_vectors import word_vectors
from ...progress import Progress, silent
from ...store import results
from ...store.provenance import provenance
from ..layers.compute import LIBRARIES, METHOD_VERSION, input_record, model_notes
from ..layers.settings import LayersSettings
from .result import STUDY, ComparisonResult


def compare_models(
    words: str | Path,
    models: Sequence[str | Path],
    *,
    columns: Choices | None = None,
    pooling: str = "mean",
    device: str = "auto",
    recompute: bool = False,
    progress: Progress = silent,
) -> ComparisonResult:
    """Compare every layer of each model with every layer of the others, on the same words.

    A model is a Hugging Face name or a folder; "untrained:" before it gives it random weights.
    A row that one model cannot read is left out for all. The rest is as for `analyse_layers`.
    """
    started = time.monotonic()
    departures = LayersSettings(pooling).departures()
    check_device_name(device)
    environment.require_writable("run an analysis")
    word_set = catalogue.load_words(words, progress, columns)
    named = [models] if isinstance(models, str | Path) else models
    distinct = {one.identity: one for one in map(checkpoints.resolve, named)}
    if len(distinct) < 2:
        raise LayerscopeError(
            "A comparison needs two different models or more. Name another, or the same one "
            f'after "{checkpoints.UNTRAINED}".'
        )
    identifier = results.result_id(
        STUDY, METHOD_VERSION, word_set.fingerprint, list(distinct), pooling
    )
    if (stored := results.find_whole(identifier)) and not recompute:
        return ComparisonResult(stored)

    def named_stages(name: str) -> Progress:
        return lambda stage, done, total: progress(f"{stage}: {name}", done, total)

    chosen = list(distinct.values())
    names = [checkpoints.short_name(one.name) for one in chosen]
    found = [
        word_vectors(word_set, one, pooling, device, named_stages(name))
        for one, name in zip(chosen, names, strict=True)
    ]
    skipped = {item.row: item for one in found for item in one.skipped}
    kept = [word for word in word_set.words if word.row not in skipped]
    require_enough(word_set.name, kept, list(skipped.values()))
    progress("Comparing the layers", 0, 0)
    tables: list[Floats] = []
    for one in found:
        shared = [word.row not in skipped for word in one.words]
        tables.extend(one.vectors[1:] if all(shared) else one.vectors[1:, shared])
    measures = similarity.rv_coefficients(tables)
    measures["spearman"] = ranks.spearman(ranks.of_layers(tables))

    record = input_record(words, word_set)
    flags = [word for one in chosen for word in ("--model", one.name)]
    flags += [*(flag for _, own in departures for flag in own), *choice_flags(columns or {})]
    subject = " and ".join(names) if len(names) == 2 else f"{len(names)} models"
    ran_on = found[0].model_facts["device"]
    manifest = {
        "id": identifier,
        "study": STUDY,
        "title": ", ".join([f"{subject} on {word_set.name}", *(words for words, _ in departures)]),
        "input": record | {"words": len(kept)},
        "models": [
            {"name": one.name, "revision": one.revision, "layers": len(own.vectors) - 1}
            for one, own in zip(chosen, found, strict=True)
        ],
        "settings": {"pooling": pooling},
        "skipped": [asdict(skipped[row]) for row in sorted(skipped)],
        "notes": [
            *word_set.notes,
            *(
                f"{n}: {note}"
                for n, one in zip(names, found, strict=True)
                for note in model_notes(one)
            ),
        ],
        **provenance(["compare", record["source"], *flags], LIBRARIES, ran_on, started),
    }
    arrays = {name: values.astype(np.float32) for name, values in measures.items()}
    return ComparisonResult(results.save(manifest, {"similarity.npz": arrays}))
