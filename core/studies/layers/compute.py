"""The Layers study, from words and a model to a stored result."""

import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ... import environment
from ...arrays import Arrays, Floats
from ...errors import LayerscopeError
from ...inputs import catalogue
from ...inputs.columns import Choices, choice_flags
from ...inputs.tables import name_rows
from ...inputs.words import Word, WordSet
from ...models import checkpoints
from ...models.options import check_device_name
from ...models.word_vectors import WordVectors, word_vectors
from ...progress import Progress, silent
from ...store import results
from ...store.provenance import provenance
from .result import POSITIONS, STUDY, TRAITS, LayersResult, vectors_file
from .settings import LayersSettings

# Raise this with any change to the numbers, so that older results are not taken for new ones.
METHOD_VERSION = 1
LIBRARIES = ("torch", "transformers", "tokenizers", "numpy", "scipy", "scikit-learn")


def analyse_layers(
    words: str | Path,
    model: str | Path,
    *,
    columns: Choices | None = None,
    pooling: str = "mean",
    embedding_layer: bool = False,
    standardise: bool = True,
    seed: int = 0,
    device: str = "auto",
    recompute: bool = False,
    progress: Progress = silent,
) -> LayersResult:
    """Compare a model's layers on words in context, or return the result that already does.

    `words` is a table's path or a catalogue name; `model` is a Hugging Face name or a folder.
    `columns` names the table's columns if their headings do not, as in {"word": "Lemma"}.
    `recompute` makes a complete copy of your own even if the result exists, in the gallery say.
    Raises `LayerscopeError` for bad input.
    """
    started = time.monotonic()
    settings = LayersSettings(pooling, bool(embedding_layer), bool(standardise), seed)
    check_device_name(device)
    environment.require_writable("run an analysis")
    word_set = catalogue.load_words(words, progress, columns)
    checkpoint = checkpoints.resolve(model)
    identity = (METHOD_VERSION, word_set.fingerprint, checkpoint.identity, asdict(settings))
    identifier = results.result_id(STUDY, *identity)
    if (stored := results.find_whole(identifier)) and not recompute:
        return LayersResult(stored)

    found = word_vectors(word_set, checkpoint, pooling, device, progress)
    layers = list(range(0 if embedding_layer else 1, len(found.vectors)))
    if len(layers) < 2:
        raise LayerscopeError(
            f'The model "{checkpoint.source}" has one layer, so there is nothing to compare. '
            "Include the embedding layer (--embedding-layer), or choose a deeper model."
        )
    table = _word_table(found)
    vectors = found.vectors[layers[0] :]
    parts: dict[str, Arrays | pd.DataFrame] = {"words.parquet": table}
    parts |= _measures(vectors, table, settings, progress)
    parts |= {vectors_file(layer): {"vectors": found.vectors[layer]} for layer in layers}

    progress("Saving the result", 0, 0)
    record = input_record(words, word_set)
    phrases = [phrase for phrase, _ in settings.departures()]
    flags = [flag for _, flags in settings.departures() for flag in flags]
    title = f"{checkpoints.short_name(checkpoint.name)} on {word_set.name}"
    facts = dict(found.model_facts)
    ran_on = facts.pop("device")
    command = [
        "layers",
        record["source"],
        "--model",
        checkpoint.name,
        *flags,
        *choice_flags(columns or {}),
    ]
    manifest = {
        "id": identifier,
        "study": STUDY,
        "title": ", ".join([title, *phrases]),
        "input": record,
        "model": {"name": checkpoint.name, "revision": checkpoint.revision, **facts},
        "settings": asdict(settings),
        "layers": layers,
        "skipped": [asdict(item) for item in found.skipped],
        "notes": [*word_set.notes, *model_notes(found)],
        **provenance(command, LIBRARIES, ran_on, started),
    }
    return LayersResult(results.save(manifest, parts))


def input_record(words: str | Path, word_set: WordSet) -> dict[str, Any]:
    entry = catalogue.entry_for(words)
    return {
        "name": word_set.name,
        "source": entry.name if entry else str(Path(words).expanduser().resolve()),
        "in_catalogue": entry is not None,
        "hash": word_set.fingerprint,
    }


def _position(word: Word) -> str:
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


def _measures(
    vectors: Floats, table: pd.DataFrame, settings: LayersSettings, progress: Progress
) -> dict[str, Arrays]:
    # Imported here, so that a repeated command does not wait for SciPy and scikit-learn.
    from ...measures import clustering, dendrograms, pca, ranks, similarity

    progress("Comparing the layers", 0, 0)
    word_ranks = ranks.of_layers(vectors)
    rho = ranks.spearman(word_ranks)
    parts = {
        "similarity.npz": similarity.rv_coefficients(vectors) | {"spearman": rho},
        "ranks.npz": {"ranks": word_ranks.astype(np.float32)},
        "dendrograms.npz": dendrograms.dendrograms(vectors, settings.seed),
    }
    progress("Projecting the words", 0, 0)
    parts["projections.npz"] = pca.projections(vectors, settings.standardise)
    topics = pd.factorize(table["label"].replace("", None), sort=True)[0]
    if clustering.can_score(topics[topics >= 0]):
        traits = {name: pd.factorize(table[name], sort=True)[0] for name in TRAITS}
        traits["split"] = table["split"].to_numpy(int)
        parts["clustering.npz"] = clustering.clustering_scores(
            vectors, topics, traits, settings.seed, progress
        )
    return parts


def model_notes(found: WordVectors) -> list[str]:
    facts, notes = found.model_facts, []
    if facts["kind"] == "encoder-decoder":
        notes.append("The model is an encoder-decoder, and these are its encoder's layers.")
    if facts["kind"] == "decoder":
        note = "The model is a decoder, so a word's vector sees only the text up to that word."
        if first := sum(word.start == 0 for word in found.words):
            note += (
                f" Words that open their sentence ({first} here) often have very long vectors in "
                "a decoder, and can dominate every measure."
            )
        notes.append(note)
    if facts["final_norm"]:
        notes.append(
            f"Layer {len(found.vectors) - 1} is read after the model's final normalisation, which "
            "the other layers do not pass through. That alone can set it apart."
        )
    if found.cropped.any():
        rows = [word.row for word, cut in zip(found.words, found.cropped, strict=True) if cut]
        notes.append(
            f"{name_rows(rows)}: the context is longer than the model's {facts['max_length']} "
            "tokens, and was cropped around the word."
        )
    return notes
