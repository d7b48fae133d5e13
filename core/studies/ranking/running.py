"""Running one model on a task's texts, and scoring all its candidates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...arrays import Floats, Integers
from ...errors import LayerscopeError
from ...inputs.items.item_set import Item, ItemSet, Skipped
from ...models import estimates
from ...models.loading.checkpoints import Checkpoint
from ...models.options import OWN_POOLING, POOLINGS
from ...models.vectors.item_vectors import EVERY_POOLING, Extraction, ItemVectors
from ...progress import Progress
from ...tasks.retrieval import DOCUMENTS_AT_ONCE, Retrieval
from ...tasks.rows import task_of
from ...tasks.vectors import VectorTask
from ..items.notes import on_model
from .candidates import Candidate, candidates_of
from .settings import RankingSettings


@dataclass(frozen=True)
class ModelRun:
    """`item_set` is without the labelled rows that the model cannot read, which are `skipped`."""

    item_set: ItemSet
    task: VectorTask
    skipped: list[Skipped]
    candidates: list[Candidate]
    facts: dict[str, Any]
    notes: list[str]


def _extractions(
    item_set: ItemSet, places: Integers, checkpoint: Checkpoint, settings: RankingSettings
) -> list[Extraction]:
    """One for the queries and one for the documents among these items, or else one for them all."""
    by_role: dict[str | None, list[Item]] = {}
    for item in (item_set.items[at] for at in places):
        by_role.setdefault(item.label if item_set.task == "retrieval" else None, []).append(item)
    prompts = {"document": settings.document_prompt}
    return [
        Extraction(
            replace(item_set, items=tuple(items), links=(), skipped=()),
            checkpoint,
            as_if_cut=True,
            role=role,
            prompt=prompts.get(role or "", settings.query_prompt),
        )
        for role, items in by_role.items()
    ]


def _blocks(task: VectorTask) -> Iterator[Integers]:
    further = task.further if isinstance(task, Retrieval) else np.empty(0, int)
    return (
        further[at : at + DOCUMENTS_AT_ONCE] for at in range(0, len(further), DOCUMENTS_AT_ONCE)
    )


def estimate(
    item_set: ItemSet, models: Sequence[Checkpoint], settings: RankingSettings
) -> list[estimates.Estimate]:
    task, found = task_of(item_set, settings.seed), []
    for checkpoint in models:
        parts = (
            _extractions(item_set, own, checkpoint, settings)
            for own in (task.texts, *_blocks(task))
        )
        if to_run := [item for part in parts for one in part for item in one.items_to_run()]:
            tokens, rows = estimates.count_tokens(to_run), len(task.texts)
            found.append(
                replace(estimates.estimate(checkpoint, tokens, len(POOLINGS) * rows), rows=rows)
            )
    return found


def _vectors(found: Sequence[ItemVectors], rows: Integers, layer: int, pooling: str) -> Floats:
    """In the order of these `rows` of the items. A text that cannot be read is like no other."""
    read = [one for one in found if one.items]
    joined = np.vstack(
        [v.usual if pooling == OWN_POOLING else v.vectors[pooling][layer] for v in read]
    )
    places = {item.row: at for at, item in enumerate(item for one in read for item in one.items)}
    padded = np.vstack([joined, np.zeros_like(joined[:1])])
    return padded[[places.get(row, -1) for row in rows.tolist()]]


def run_model(
    item_set: ItemSet, checkpoint: Checkpoint, settings: RankingSettings, progress: Progress
) -> ModelRun:
    task = task_of(item_set, settings.seed)
    extractions = _extractions(item_set, task.texts, checkpoint, settings)
    found = [one.run(EVERY_POOLING, settings.device, progress) for one in extractions]
    skipped = [row for one in found for row in one.skipped]
    if skipped and not item_set.links:
        item_set = replace(item_set, items=tuple(found[0].items))
        task = task_of(item_set, settings.seed)
    if not all(one.items for one in found):
        raise LayerscopeError(f'"{checkpoint.name}" knows no token of these texts. Choose another.')
    rows = np.array([item.row for item in item_set.items])
    vectors, facts = partial(_vectors, found, rows[task.texts]), _facts(checkpoint, found, item_set)
    candidates = []
    for candidate in candidates_of(task, vectors, facts, settings.seed):
        progress("Scoring the candidates", 0, 0)
        candidates.append(candidate)

    cropped = [int(one.cropped.sum()) for one in found]
    for done, places in enumerate(_blocks(task)):
        assert isinstance(task, Retrieval)
        progress("Searching further documents", done * DOCUMENTS_AT_ONCE, len(task.further))
        (extraction,) = _extractions(item_set, places, checkpoint, settings)
        more = extraction.run(EVERY_POOLING, settings.device, lambda *_: None)
        cropped[-1], skipped = cropped[-1] + int(more.cropped.sum()), skipped + more.skipped
        for one in candidates if more.items else ():
            queries = _vectors(found[:1], rows[task.queries], one.layer, one.pooling)
            documents = _vectors([more], rows[places], one.layer, one.pooling)
            for cases, own in one.parts(task):
                searched = own.embed(queries[cases]), own.embed(documents)
                one.outputs[cases] = task.with_more(one.outputs[cases], *searched, places)
        del more

    facts["cropped"] = cropped[-1]
    if not item_set.links:
        notes = list(on_model(found[0], extractions[0]))
        return ModelRun(item_set, task, skipped, candidates, facts, notes)
    notes = list(on_model(replace(found[-1], cropped=np.zeros(0, bool)), extractions[-1]))
    notes += _on_linked_texts(item_set, facts, cropped, len(skipped))
    return ModelRun(item_set, task, [], candidates, facts, notes)


def _facts(checkpoint: Checkpoint, found: list[ItemVectors], item_set: ItemSet) -> dict[str, Any]:
    facts = {"name": checkpoint.name, "revision": checkpoint.revision, **found[-1].model_facts}
    poolings = list(found[0].vectors)
    is_decoder = item_set.unit == "text" and facts["kind"] == "decoder"
    if is_decoder and facts["usual_pooling"] != "first":
        poolings.remove("first")  # That token sees nothing of the rest of a text.
    if item_set.task == "retrieval":
        query, document = (one.model_facts["prompt"] for one in found)
        facts["prompts"] = {"query": query, "document": document}
    return facts | {"poolings": poolings, "layers": len(found[0].vectors["mean"]) - 1}


def _on_linked_texts(
    item_set: ItemSet, facts: dict[str, Any], cropped: list[int], unread: int
) -> Iterator[str]:
    nouns = ("queries", "documents") if item_set.task == "retrieval" else ("texts",)
    for noun, count in zip(nouns, cropped, strict=True):
        if count or noun == "documents":
            yield f"{noun.capitalize()} cut at the model's {facts['max_length']} tokens: {count:,}."
    if query := facts.get("prompts", {}).get("query", "").strip():
        yield f'The prompt of each query is "{query}".'
    if unread:
        yield f"Texts with no token that the model knows, and so like no other: {unread:,}."
