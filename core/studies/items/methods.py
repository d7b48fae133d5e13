"""Sentences for the methods paragraph of any study of words, texts or tokens."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...inputs.text.duplicates import THRESHOLD
from ...measures.effort import NEIGHBOURS
from ...models.loading.checkpoints import short_name
from ...references import Citations
from ...store.manifest import Manifest
from ...wording import counted
from .. import phrases
from .settings import ItemSettings

_POOLINGS = {"mean": "the mean of its {}s", "first": "its first {}", "last": "its last {}"}


def items(manifest: Manifest, unit: str, count: int) -> str:
    context = "" if unit == "text" else " in context"
    return f"{counted(count, unit)}{context} from {manifest['input']['name']}"


def sampling(settings: ItemSettings) -> Iterator[str]:
    if settings.unit == "token":
        yield "We drew sentences at random, then one in four of their words, without punctuation."
    elif settings.sample:
        yield f"Up to {settings.sample:,} rows were drawn at random."


def copies(manifest: Manifest, treatment: str) -> Iterator[str]:
    if notes := manifest["input"].get("copies"):
        yield from notes
        yield (
            f"Near copies had a Jaccard similarity of {THRESHOLD} or more between their pairs of "
            f"adjacent words, and were found by MinHash. {treatment}"
        )


def pooling(unit: str, chosen: str | None) -> str:
    """None is each model's own pooling."""
    own = "pooled in the model's own way, or else by the mean of its tokens"
    how = _POOLINGS.get(chosen or "", own).format("token" if unit == "text" else "subword")
    return f"A {unit}'s vector was {how}."


def reading(manifest: Manifest, models: Sequence[Mapping[str, Any]], unit: str) -> Iterator[str]:
    """The models' precision, and what was added to their input or cut from it."""
    yield f"Inference was in {phrases.precision(manifest)}."
    starts: dict[str, list[str]] = {}
    for model in models:
        if start := model.get("prompt") if unit == "text" else model.get("prefix"):
            starts.setdefault(start, []).append(short_name(model["name"]))
    for start, names in starts.items():
        shown = "a line break" if start.isspace() else f"“{start}”"
        yield f"For {phrases.listed(names)}, {shown} was put before each input."
    if any("is longer than the model's" in note for note in manifest["notes"]):
        how = "cut short" if unit == "text" else f"cropped around the {unit}"
        yield f"Inputs longer than a model's limit were {how}."


def similarity(unit: str, cite: Citations, kinds_of_cka: str) -> Iterator[str]:
    yield (
        f"Similarity between layers was measured by {kinds_of_cka} centred kernel alignment, CKA "
        f"{cite('kornblith2019', 'song2012')}, by the uncentred RV coefficient "
        f"{cite('robert1976')}, and by Spearman's ρ between the {unit}s' ranks by cosine with each "
        "layer's mean vector."
    )
    yield (
        "The baseline of CKA and RV was their exact mean over all shuffles of one layer's "
        f"{unit}s, and that of ρ was 0."
    )


def neighbours(unit: str, labels_are_senses: bool) -> Iterator[str]:
    yield (
        f"Neighbour agreement was the share of a {unit}'s {NEIGHBOURS} nearest neighbours by "
        "cosine (fewer for a rare label) that had its label."
    )
    if labels_are_senses:
        yield (
            "As each label belonged to one word, neighbours were sought, and labels shuffled, "
            "within each word."
        )
    else:
        yield f"Other rows of the same {'text' if unit == 'text' else 'word'} were not neighbours."
