"""The Layers study, from words and a model to a stored result."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path

import pandas as pd

from ...arrays import Floats
from ...errors import LayerscopeError
from ...inputs import catalogue
from ...inputs.words import Word, WordSet
from ...measures.similarity import is_constant
from ...models import checkpoints
from ...models.word_vectors import WordVectors, word_vectors
from ...store.manifest import Input
from ...store.results import Parts, StoredResult
from ..base import Run
from . import notes
from .measuring import add_missing_measures, measure_words
from .result import COLUMNS_FILE, POSITIONS, LayersResult, vectors_file
from .settings import LayersSettings

# Raise this with any change to the numbers, so that older results are not taken for new ones.
METHOD_VERSION = 1


def compute(settings: LayersSettings, run: Run) -> StoredResult:
    word_set = catalogue.load_words(
        settings.words, run.progress, settings.columns, settings.encoding
    )
    checkpoint = checkpoints.resolve(settings.model)
    identity = (METHOD_VERSION, word_set.fingerprint, checkpoint.identity, settings.method())
    others = _other_columns(word_set)
    # The other columns change no number, so they are no part of the id.
    stored = run.find_stored(*identity, models=[checkpoint])
    if stored and not _has_older_columns(stored, others):
        earlier = LayersResult(stored)
        if earlier.missing_measures and earlier.can_add_measures:
            return add_missing_measures(earlier, run.progress).stored
        return stored

    found = word_vectors(word_set, checkpoint, settings.pooling, settings.device, run.progress)
    layers = list(range(0 if settings.embedding_layer else 1, len(found.vectors)))
    if len(layers) < 2:
        raise LayerscopeError(
            f'The model "{checkpoint.source}" has one layer, so there is nothing to compare. '
            "Include the embedding layer (--embedding-layer), or choose a deeper model."
        )
    constant = equalise_constant_layers(found.vectors, layers)
    words = _word_table(found)
    measured, facts = measure_words(found.vectors[layers[0] :], words, settings, run.progress)
    parts: Parts = {
        "words.parquet": words,
        **({} if others.empty else {COLUMNS_FILE: others}),
        **measured,
        **{vectors_file(layer): {"vectors": found.vectors[layer]} for layer in layers},
    }

    run.progress("Saving the result", 0, 0)
    source = input_record(settings.words, word_set)
    model = {"name": checkpoint.name, "revision": checkpoint.revision, **found.model_facts}
    device = model.pop("device")
    return run.save(
        replace(settings, words=source["source"], model=checkpoint.name),
        subject=f"{checkpoints.short_name(checkpoint.name)} on {word_set.name}",
        source=source,
        facts={
            "model": model,
            "layers": layers,
            "skipped": list(map(asdict, found.skipped)),
            **facts,
        },
        notes=[
            *word_set.notes,
            *notes.on_model(found),
            *notes.on_identical_vectors(constant),
            *notes.on_clustering(words["label"]),
            *notes.on_measures(measured, facts, layers, words),
        ],
        parts=parts,
        device=device,
    )


def equalise_constant_layers(vectors: Floats, layers: Iterable[int]) -> list[int]:
    """Find layers whose vectors differ only by rounding, and remove that noise from them."""
    constant = [layer for layer in layers if is_constant(vectors[layer])]
    vectors[constant] = vectors[constant, :1]
    return constant


def input_record(words: str | Path, word_set: WordSet) -> Input:
    entry = catalogue.entry_for(words)
    return {
        "name": word_set.name,
        "source": entry.name if entry else str(Path(words).expanduser().resolve()),
        "in_catalogue": entry is not None,
        "hash": word_set.fingerprint,
    }


def _other_columns(word_set: WordSet) -> pd.DataFrame:
    """List the cells of the table's other columns that are not blank."""
    cells = [(row, *cell) for row, own in word_set.metadata.items() for cell in own.items()]
    return pd.DataFrame(cells, columns=["row", "heading", "value"])


def _has_older_columns(stored: StoredResult, others: pd.DataFrame) -> bool:
    return stored.has(COLUMNS_FILE) and not stored.table(COLUMNS_FILE).equals(others)


def _position(word: Word) -> str:
    """Whether a word opens its sentence, or else which third of it the word is in."""
    before, after = word.context[: word.start], word.context[word.end :]
    if not any(character.isalnum() for character in before):
        return POSITIONS[0]
    return POSITIONS[1 + min(2, 3 * len(before) // (len(before) + len(after)))]


def _word_table(found: WordVectors) -> pd.DataFrame:
    return pd.DataFrame([asdict(word) for word in found.words]).assign(
        split=found.split,
        capital=[word.context[word.start].isupper() for word in found.words],
        position=[_position(word) for word in found.words],
    )
