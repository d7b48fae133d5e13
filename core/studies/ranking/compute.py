"""From a task and some models to a stored ranking."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Arrays
from ...errors import LayerscopeError
from ...inputs.items.item_set import ItemSet, Skipped
from ...models import estimates
from ...models.loading import checkpoints
from ...progress import Progress, about
from ...store.stored import Parts, StoredResult
from ...tasks.labels import Labels
from ...tasks.rows import tables_of, task_of, understood, without_copies
from ...tasks.vectors import VectorTask
from ..base import Run
from ..items.result import COLUMNS_FILE, ITEMS_FILE, SENSES_NOTE
from ..items.vectors import other_columns
from . import running
from .arranging import MAP_METHOD
from .candidates import Candidate
from .result import CANDIDATES_FILE, LINKS_FILE, details_file
from .scoring import score
from .settings import MARGIN, RankingSettings

# Raise this with any change to the numbers, so that older results are not taken for new ones.
_METHOD_VERSION = 3
_ONE_OF_EACH = "One row of each group of copies is ranked, and the others are left out."
_HEAD_UNUSED = "The model is a classifier. Only its layers are ranked, without its head."
_log = logging.getLogger(__name__)


def compute(settings: RankingSettings, run: Run) -> StoredResult:
    given = settings.source.load(run.progress)
    item_set = without_copies(given)
    task_of(item_set, settings.seed)
    settings = replace(settings, unit=given.unit, task=given.task, columns=given.columns or None)
    said = understood(*tables_of(item_set), given.task, given.unit)
    _log.info("%s. Read as %s.", said, given.description)
    models = checkpoints.resolve_distinct(settings.models, settings.precision)
    others = other_columns(item_set)
    content = (given.fingerprint, others.to_dict("list"), [model.identity for model in models])
    if stored := run.find_stored(_METHOD_VERSION, *content, settings.method()):
        return stored

    from ...tasks.lexical import lexical_outputs

    for model in models:
        _refuse_cross_encoder(model)
    estimates.announce(running.estimate(item_set, models, settings))
    runs, skipped = _run_models(item_set, models, settings, run.progress)
    run.progress("Ranking the candidates", 0, 0)
    task, (items, links) = runs[0].task, tables_of(runs[0].item_set)
    every = [candidate for one in runs for candidate in one.candidates]
    candidates, facts = score(
        task,
        pd.DataFrame(line for at, one in enumerate(runs) for line in _lines(at, one)),
        np.array([candidate.outputs for candidate in every]),
        lexical_outputs(task, items["context"].tolist()),
        settings.seed,
    )
    parts: Parts = {
        CANDIDATES_FILE: candidates,
        ITEMS_FILE: items.assign(neighbours=task.possible) if isinstance(task, Labels) else items,
        **({} if links.empty else {LINKS_FILE: links}),
        **({} if others.empty else {COLUMNS_FILE: others}),
        **{
            details_file(n): _details(every[at], given.task)
            for n, at in enumerate(candidates.index, 1)
        },
    }

    run.progress("Saving the result", 0, 0)
    source, names = settings.source.record(given), [one.facts["name"] for one in runs]
    documents = source.get("further_documents")
    as_run = replace(settings, words=source["source"], models=names, documents=documents)
    counts = task.counts if isinstance(task, Labels) else None
    both = f", in {task.second_metric} too" if task.second_metric else ""
    return run.save(
        as_run,
        subject=as_run.subject(item_set.name),
        source=source,
        facts={
            "models": [one.facts for one in runs],
            "metric": task.metric,
            "skipped": [asdict(row) for row in sorted(skipped, key=lambda row: row.row)],
            "labels_are_senses": isinstance(task, Labels) and task.are_senses,
            "neighbours_used": None if counts is None else [int(counts.min()), int(counts.max())],
            "as_good_if": f"shown to be at most {100 * MARGIN:g} point below it{both}",
            "map_method": MAP_METHOD,
            **facts,
        },
        notes=[
            *_on_labels(task, bool(source["copies"])),
            *(
                f"{checkpoints.short_name(one.facts['name'])}: {note}"
                for one in runs
                for note in (*one.notes, *([_HEAD_UNUSED] if one.facts["is_classifier"] else []))
            ),
        ],
        parts=parts,
        device=runs[0].facts["device"],
    )


def _refuse_cross_encoder(checkpoint: checkpoints.Checkpoint) -> None:
    from ...models.loading import networks

    if networks.is_saved_as_cross_encoder(checkpoint) or networks.kind_of(checkpoint) == "reranker":
        raise LayerscopeError(
            f'"{checkpoint.name}" is a cross-encoder, which scores a pair of texts, and is no '
            "embedder. Leave it out of the ranking. To make such a model smaller, see prune."
        )


def _run_models(
    item_set: ItemSet,
    models: Sequence[checkpoints.Checkpoint],
    settings: RankingSettings,
    progress: Progress,
) -> tuple[list[running.ModelRun], list[Skipped]]:
    """Take one model at a time. A row that one cannot read is then dropped for those before it."""

    def run(model: checkpoints.Checkpoint) -> running.ModelRun:
        report = about(checkpoints.short_name(model.name), progress)
        return running.run_model(item_set, model, settings, report)

    runs, skipped = [], list(item_set.skipped)
    for model in models:
        runs.append(run(model))
        item_set, skipped = runs[-1].item_set, skipped + runs[-1].skipped
    pairs = zip(runs, models, strict=True)
    return [one if one.item_set == item_set else run(model) for one, model in pairs], skipped


def _lines(model: int, run: running.ModelRun) -> Iterator[dict[str, Any]]:
    for one in run.candidates:
        yield {
            "model": model,
            "layer": one.layer,
            "pooling": one.pooling,
            "form": one.form,
            "width": one.final.width,
            "projection": one.form == "projected",
            "usual": one.form == "stock",
            "cost": one.layer * run.facts["layer_parameters"],
        }


def _details(candidate: Candidate, task: str) -> Arrays:
    """The candidate's map, and what it gave for each case. A `neighbour` of -1 is none."""
    final, outputs = candidate.final, candidate.outputs
    found = outputs[:, 0] if task == "retrieval" else outputs
    given = {"similarities": found} if task == "pairs" else {"neighbours": found.astype(np.int32)}
    return given | {
        "centre": final.centre.astype(np.float32),
        "factor": final.factor.astype(np.float32),
    }


def _on_labels(task: VectorTask, has_copies: bool) -> Iterator[str]:
    if not isinstance(task, Labels):
        return
    if has_copies:
        yield _ONE_OF_EACH
    if task.are_senses:
        yield SENSES_NOTE
    if len(task.rows) < len(task.texts):
        yield (
            f"{len(task.rows):,} of the {len(task.texts):,} rows are scored. The others have no "
            "possible neighbour with their label, or none with another."
        )
