"""The notes stored with a Layers result: what a reader should know before trusting its scores."""

from collections.abc import Iterator, Sequence

import pandas as pd

from ...inputs.tables import name_rows
from ...measures.effort import MOST_LABELS, SEEDS, STARTS, can_score, effort_for
from ...measures.groups import name_layers
from ...models.word_vectors import WordVectors


def on_clustering(labels: pd.Series) -> Iterator[str]:
    items, classes = int((labels != "").sum()), labels[labels != ""].nunique()
    size = f"With {items:,} labelled words and {classes:,} labels"
    if MOST_LABELS < classes < items:
        yield f"{size}, clustering would take too long. It needs {MOST_LABELS:,} labels or fewer."
    elif can_score(items, classes):
        effort = effort_for(items, classes)
        if effort.is_cut_short:
            yield (
                f"{size}, k-means is cut short to bound its time: {effort.seeds} × {effort.starts} "
                f"fits (seeds × starts), in place of {SEEDS} × {STARTS}. So the scores are "
                "noisier, and may be a little lower."
            )
        if effort.fitted_items < items:
            yield f"k-means is fitted to {effort.fitted_items:,} random words, then applied to all."


def on_identical_vectors(layers: Sequence[int]) -> Iterator[str]:
    if layers:
        yield (
            f"The words' vectors are identical in {'layers' if layers[1:] else 'layer'} "
            f"{name_layers(layers)}, so nothing can be measured there. That happens when every row "
            "has the same word after the same text, which is all that a decoder sees."
        )


def on_model(found: WordVectors) -> list[str]:
    """What a reader should know about how this model's vectors were obtained."""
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
