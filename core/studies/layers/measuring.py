"""Measuring items' vectors: for a new result, or for one stored before some measure existed."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ...arrays import Arrays, Floats
from ...errors import LayerscopeError
from ...measures.labels import labelling
from ...measures.registry import MEASURES, Options, measure
from ...measures.representations import Representations
from ...progress import Progress, silent
from ...store import results
from . import notes
from .item_result import types_of
from .result import LayersResult, vectors_file
from .settings import LayersSettings
from .traits import TRAITS, nuisances


def measure_items(
    vectors: Floats | Sequence[Floats],
    items: pd.DataFrame,
    settings: LayersSettings,
    progress: Progress,
    names: Sequence[str] = (),
) -> tuple[dict[str, Arrays], dict[str, Any]]:
    """Compute the named measures, or all. Returns their files, and facts for the manifest."""
    data = Representations(
        vectors,
        items["label"],
        traits={name: items[name] for name in TRAITS[settings.unit]},
        nuisances=nuisances(items, settings.unit),
        types=types_of(items, settings.unit),
        texts=items["context"],
    )
    labelled = labelling(data)
    senses = bool(labelled and labelled.are_senses)
    if names and senses:
        names = [*names, "clustering"]  # Release 0.1.0 shuffled senses between words.
    files = measure(data, Options(settings.seed, settings.standardise, progress), *names)
    return files, {"measures": list(MEASURES), "labels_are_senses": senses}


def add_missing_measures(result: LayersResult, progress: Progress = silent) -> LayersResult:
    """Compute what a result lacks from its stored vectors, with no model, and store it again."""
    if not result.can_add_measures:
        raise LayerscopeError(
            "This copy of the result leaves out its vectors or its sentences. To get them, run: "
            f"{result.manifest['command']} --recompute"
        )
    stored, layers, words = result.stored, result.layers, result.words
    vectors = [stored.arrays(vectors_file(layer))["vectors"] for layer in layers]
    added, facts = measure_items(vectors, words, result.settings, progress, result.missing_measures)
    new_notes = notes.on_measures(added, facts, layers, words, result.unit)
    every_note = [*stored.manifest["notes"], *new_notes]
    files = {name: stored.read(name) for name in stored.manifest["files"]}
    manifest = {**stored.manifest, **facts, "notes": list(dict.fromkeys(every_note))}
    return LayersResult(results.save(manifest, {**files, **added}))
