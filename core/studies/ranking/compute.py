"""From labelled items and some models to a stored ranking."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Arrays
from ...errors import LayerscopeError
from ...inputs.items.item_set import Item, Skipped
from ...measures.neighbours import possible_neighbours
from ...models import estimates
from ...models.loading import checkpoints, files
from ...models.options import POOLINGS
from ...models.vectors.item_vectors import EVERY_POOLING, Extraction
from ...progress import Progress, about
from ...store.stored import Parts, StoredResult
from ..base import Run
from ..items.notes import on_model
from ..items.result import COLUMNS_FILE, ITEMS_FILE, SENSES_NOTE
from ..items.vectors import other_columns
from .result import CANDIDATES_FILE, details_file
from .rows import as_table, code_labels, rows_to_rank, without_copies
from .settings import RankingSettings

# Raise this with any change to the numbers, so that older results are not taken for new ones.
_METHOD_VERSION = 2
_ONE_OF_EACH = "One row of each group of copies is ranked, and the others are left out."
_HEAD_UNUSED = "The model is a classifier. Only its layers are ranked, without its head."


@dataclass(frozen=True)
class _ModelRun:
    """One model's candidates and their arrangements of the `items`."""

    items: list[Item]
    skipped: list[Skipped]
    candidates: list[dict[str, Any]]
    arrangements: list[Arrays]
    facts: dict[str, Any]
    notes: list[str]


def compute(settings: RankingSettings, run: Run) -> StoredResult:
    with_copies = rows_to_rank(settings.source.load(run.progress), settings)
    item_set = without_copies(with_copies)
    models = checkpoints.resolve_distinct(settings.models, settings.precision)
    extractions = [Extraction(item_set, model, as_if_cut=True) for model in models]
    others = other_columns(item_set)
    identities = [one.identity for one in extractions]
    content = (with_copies.fingerprint, others.to_dict("list"), identities)
    if stored := run.find_stored(_METHOD_VERSION, *content, settings.method()):
        return stored

    from .scoring import score
    from .tfidf import tfidf_neighbours

    for model in models:
        _refuse_cross_encoder(model)
    estimates.announce(estimates.estimate_extractions(extractions, len(POOLINGS)))
    runs = _run_models(extractions, settings, run.progress)
    run.progress("Ranking the candidates", 0, 0)
    items, coded = runs[0].items, code_labels(runs[0].items, item_set)
    arrangements = [arrays for one in runs for arrays in one.arrangements]
    candidates, facts = score(
        pd.DataFrame({"model": at, **row} for at, one in enumerate(runs) for row in one.candidates),
        np.array([arrays["neighbours"] for arrays in arrangements]),
        tfidf_neighbours([item.context for item in items], coded, settings.seed),
        coded,
        settings.seed,
    )
    parts: Parts = {
        CANDIDATES_FILE: candidates,
        ITEMS_FILE: as_table(items).assign(neighbours=possible_neighbours(coded)),
        **({} if others.empty else {COLUMNS_FILE: others}),
        **{details_file(line): arrangements[at] for line, at in enumerate(candidates.index, 1)},
    }

    run.progress("Saving the result", 0, 0)
    source, names = settings.source.record(with_copies), [one.facts["name"] for one in runs]
    short = list(map(checkpoints.short_name, names))
    skipped = {row.row: row for one in runs for row in one.skipped}
    as_run = replace(settings, words=source["source"], models=names)
    return run.save(
        as_run,
        subject=as_run.subject(item_set.name),
        source=source,
        facts={
            "models": [one.facts for one in runs],
            "skipped": [asdict(skipped[row]) for row in sorted(skipped)],
            "labels_are_senses": coded.are_senses,
            **facts,
        },
        notes=[
            *([_ONE_OF_EACH] if source["copies"] else []),
            *_on_scoring(facts["scored_rows"], len(items), coded.are_senses),
            *(
                f"{name}: {note}"
                for name, one in zip(short, runs, strict=True)
                for note in one.notes
            ),
        ],
        parts=parts,
        device=runs[0].facts["device"],
    )


def _refuse_cross_encoder(checkpoint: checkpoints.Checkpoint) -> None:
    config = files.read_json(checkpoint, "config.json")
    is_classifier = "ForSequenceClassification" in str(config.get("architectures"))
    has_one_score = is_classifier and len(config.get("id2label", ())) == 1
    saved_as = {}
    if has_modules := files.fetch_optional(checkpoint, "modules.json"):
        saved_as = files.read_json(checkpoint, "config_sentence_transformers.json")
    if saved_as.get("model_type") == "CrossEncoder" or (has_one_score and not has_modules):
        raise LayerscopeError(
            f'"{checkpoint.name}" is a cross-encoder, which scores a pair of texts, and is no '
            "embedder. Leave it out of the ranking. To make such a model smaller, see prune."
        )


def _run_models(
    extractions: Sequence[Extraction], settings: RankingSettings, progress: Progress
) -> list[_ModelRun]:
    """Take one model at a time. A row that one cannot read is then dropped for those before it."""
    rows, runs = {item.row for item in extractions[0].item_set.items}, []
    for extraction in extractions:
        runs.append(_run_model(extraction, rows, settings, progress))
        rows = {item.row for item in runs[-1].items}
    return [
        one if len(one.items) == len(rows) else _run_model(extraction, rows, settings, progress)
        for one, extraction in zip(runs, extractions, strict=True)
    ]


def _run_model(
    extraction: Extraction, rows: set[int], settings: RankingSettings, progress: Progress
) -> _ModelRun:
    from .candidates import arrangement, candidates_of

    checkpoint = extraction.checkpoint
    progress = about(checkpoints.short_name(checkpoint.name), progress)
    found = extraction.run(EVERY_POOLING, settings.device, progress)
    kept = [at for at, item in enumerate(found.items) if item.row in rows]
    items = [found.items[at] for at in kept]
    coded = code_labels(items, extraction.item_set)
    candidates, arrangements = list(candidates_of(found, settings.unit)), []
    for done, candidate in enumerate(candidates):
        progress("Finding each candidate's neighbours", done, len(candidates))
        arrangements.append(arrangement(candidate.vectors[kept], coded, settings.seed))
    described = [
        {"layer": one.layer, "pooling": one.pooling, "cost": one.cost, "usual": one.is_usual}
        for one in candidates
    ]
    facts = {"name": checkpoint.name, "revision": checkpoint.revision, **found.model_facts}
    facts["layers"] = max(candidate.layer for candidate in candidates)
    notes = [*on_model(found, extraction), *([_HEAD_UNUSED] if facts["is_classifier"] else [])]
    return _ModelRun(items, found.skipped, described, arrangements, facts, notes)


def _on_scoring(scored: int, rows: int, are_senses: bool) -> Iterator[str]:
    if are_senses:
        yield SENSES_NOTE
    if scored < rows:
        yield (
            f"{scored:,} of the {rows:,} rows are scored. The others have no possible neighbour "
            "with their label, or none with another."
        )
