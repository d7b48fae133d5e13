"""Measuring words' vectors: for a new result, or for one stored before some measure existed."""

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
from .result import POSITIONS, TRAITS, LayersResult, vectors_file
from .settings import LayersSettings


def representations(vectors: Floats | Sequence[Floats], words: pd.DataFrame) -> Representations:
    return Representations(
        vectors,
        words["label"],
        traits={name: words[name] for name in TRAITS},
        nuisances=[words["split"], words["position"] == POSITIONS[0]],
        types=words["word"].str.casefold(),
        texts=words["context"],
    )


def measure_words(
    vectors: Floats | Sequence[Floats],
    words: pd.DataFrame,
    settings: LayersSettings,
    progress: Progress,
    names: Sequence[str] = (),
) -> tuple[dict[str, Arrays], dict[str, Any]]:
    """Compute the named measures, or all. Returns their files, and facts for the manifest."""
    data = representations(vectors, words)
    items = labelling(data)
    senses = bool(items and items.are_senses)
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
    added, facts = measure_words(vectors, words, result.settings, progress, result.missing_measures)
    every_note = [*stored.manifest["notes"], *notes.on_measures(added, facts, layers, words)]
    files = {name: stored.read(name) for name in stored.manifest["files"]}
    files |= {name: results.encode(arrays) for name, arrays in added.items()}
    manifest = {**stored.manifest, **facts, "notes": list(dict.fromkeys(every_note))}
    return LayersResult(results.save_files(manifest, files))
