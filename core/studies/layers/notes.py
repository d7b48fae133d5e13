"""The notes stored with a Layers result: what a reader should know before trusting its scores."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from ...arrays import Arrays
from ...figures import captions
from ...inputs.tables import name_rows
from ...measures.effort import MAX_LABELS, MAX_QUERIES, SEEDS, STARTS, can_score, effort_for
from ...models.word_vectors import WordVectors
from .result import DECODER_NOTE, SENSES_NOTE


def on_measures(
    files: Mapping[str, Arrays], facts: Mapping[str, Any], layers: list[int], words: pd.DataFrame
) -> Iterator[str]:
    """`files` and `facts` are from `measure_words`."""
    if outliers := files.get("outliers.npz"):
        yield from captions.dominated_by_items(outliers, layers, words["word"].tolist())
        yield from captions.dominated_by_dimensions(outliers, layers)
    if facts["labels_are_senses"]:
        yield SENSES_NOTE
    if scores := files.get("neighbours.npz"):
        if scores["agreement"].max() <= scores["best_by_chance"]:
            yield "No layer's neighbour agreement is above chance, so all the layers count as tied."
        scored, labelled = len(scores["items"]), (words["label"] != "").sum()
        if labelled > MAX_QUERIES:
            yield f"Neighbour agreement is scored on a sample of up to {MAX_QUERIES:,} words."
        elif scored < labelled:
            yield (
                f"Neighbour agreement is scored on {scored:,} of the {labelled:,} labelled words. "
                "The others have no possible neighbour with their label, or none with another."
            )


def on_clustering(labels: pd.Series) -> Iterator[str]:
    items, classes = int((labels != "").sum()), labels[labels != ""].nunique()
    size = f"With {items:,} labelled words and {classes:,} labels"
    if MAX_LABELS < classes < items:
        yield f"{size}, clustering would take too long. It needs {MAX_LABELS:,} labels or fewer."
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
            f"The words' vectors are identical in {captions.layers_named(layers)}, so nothing can "
            "be measured there. That happens when every row has the same word after the same "
            "text, which is all that a decoder sees."
        )


def on_model(found: WordVectors) -> list[str]:
    """What a reader should know about how this model's vectors were obtained."""
    facts, notes = found.model_facts, []
    if facts["kind"] == "encoder-decoder":
        notes.append("The model is an encoder-decoder, and these are its encoder's layers.")
    if facts["kind"] == "decoder":
        note = f"{DECODER_NOTE}, so a word's vector sees only the text up to that word."
        if prefix := facts["prefix"]:
            token = "A line break" if prefix.isspace() else f"The token {prefix}"
            note += (
                f" {token} is put before each sentence, to keep words off the first position, "
                "whose vector is far longer than any other."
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
