"""Notes on how the vectors of words, texts or tokens were obtained."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...figures import captions
from ...inputs.tables.table import name_rows
from ...models.options import precision_notes
from ...models.vectors.item_vectors import Extraction, ItemVectors
from .result import DECODER_NOTE


def on_identical_vectors(layers: Sequence[int], unit: str) -> Iterator[str]:
    cause = "every row has the same word after the same text, which is all that a decoder sees"
    if unit == "text":
        cause = "the pooled token is the same in every text, and has not yet seen the others"
    if layers:
        yield (
            f"The {unit}s' vectors are identical in {captions.layers_named(layers)}, so nothing "
            f"can be measured there. That happens when {cause}."
        )


def on_model(found: ItemVectors, extraction: Extraction) -> Iterator[str]:
    """What a reader should know about how this model's vectors were obtained."""
    facts, unit = found.model_facts, extraction.item_set.unit
    if facts["kind"] == "encoder-decoder":
        yield "The model is an encoder-decoder, and these are its encoder's layers."
    yield from (
        _on_texts(facts, extraction.role or "text") if unit == "text" else _on_words(facts, unit)
    )
    if facts["final_norm"] and not extraction.as_if_cut:
        last = len(next(iter(found.vectors.values()))) - 1
        yield (
            f"Layer {last} is read after the model's final normalisation, which the other layers "
            "do not pass through. That alone can set it apart."
        )
    yield from precision_notes(extraction.checkpoint.precision, facts.get("precision", "float32"))
    yield from on_cropping(found, unit)


def on_cropping(found: ItemVectors, unit: str) -> Iterator[str]:
    if found.cropped.any():
        rows = [item.row for item, cut in zip(found.items, found.cropped, strict=True) if cut]
        what, how = (
            ("text", "cut short") if unit == "text" else ("context", "cropped around the word")
        )
        yield (
            f"{name_rows(rows)}: the {what} is longer than the model's "
            f"{found.model_facts['max_length']} tokens, and was {how}."
        )


def _on_words(facts: Mapping[str, Any], unit: str) -> Iterator[str]:
    if facts["kind"] == "decoder":
        note = f"{DECODER_NOTE}, so a {unit}'s vector sees only the text up to that {unit}."
        if prefix := facts["prefix"]:
            token = "A line break" if prefix.isspace() else f"The token {prefix}"
            note += (
                f" {token} is put before each sentence, to keep {unit}s off the first position, "
                "whose vector is far longer than any other."
            )
        yield note


def _on_texts(facts: Mapping[str, Any], noun: str) -> Iterator[str]:
    if facts["has_own_prompt"]:
        yield f'The prompt "{facts["prompt"]}" is put before each {noun}.'
    elif facts["prompt"]:
        token = "a line break" if facts["prompt"].isspace() else "a full stop"
        yield (
            f"{DECODER_NOTE}, so {token} is put before each text and left out of the pooling. It "
            "takes the first position, whose vector is far longer than any other."
        )
    if facts["unused_prompts"]:
        yield (
            "The model has prompts that are not its default, and so are not used: "
            f"{', '.join(facts['unused_prompts'])}."
        )
