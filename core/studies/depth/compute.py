"""The Depth study, from parallel text to a sweep, which is saved again as each model finishes."""

from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...inputs.catalogue.entries import entry_for
from ...progress import Progress, duration
from ...store import results
from ...store.manifest import Input
from ...store.stored import StoredResult, encode
from ...wording import counted
from ..base import Run
from . import notes, parallel_text
from .analysis.noise import BLEU_ORDER
from .plan import Plan, make_plan, parameters
from .result import DepthResult, Facts
from .running import estimates, scheduling, storing, workers
from .running.workers import Workers, run_timing
from .settings import DepthSettings
from .translator import scoring, vocabulary
from .translator.vocabulary import Encoded


def compute(settings: DepthSettings, run: Run) -> StoredResult:
    plan = make_plan(settings, run.progress)
    if stored := run.find_stored(list(plan.texts), sorted(plan.keys.values())):
        return stored

    finished = storing.reusable(plan, with_outputs=settings.recompute)
    waiting = sorted(set(plan.cells) - set(finished), key=lambda c: (plan.multiplications(c), c))
    if not settings.scheduler:
        estimates.require_memory(plan, waiting)
    estimate = duration(estimates.seconds(plan, waiting))
    stage = (
        f"Starting {len(waiting)} of {counted(len(plan.cells), 'model')}: about {estimate} on this "
        "CPU"
    )
    run.progress(stage, 0, 0)
    encoded = {
        pair: vocabulary.encode(text, plan.recipe.vocabulary) for pair, text in plan.texts.items()
    }
    source, pairs = _input_record(settings.data, plan), _pair_records(plan, encoded)
    own_text = (
        {} if source["in_catalogue"] else {parallel_text.FILE: encode(parallel_text.as_table(plan))}
    )

    def save() -> StoredResult:
        facts: Facts = {
            "recipe": asdict(plan.recipe),
            "pairs": pairs,
            "timing": timing,
            "cells": storing.records(plan, finished, pairs, timing["speeds"]),
        }
        devices = sorted({done.record["device"] for done in finished.values()})
        return run.save(
            replace(settings, data=source["source"]),
            subject=plan.subject(settings.preset),
            source=source,
            facts=facts,
            notes=[*notes.on_data(facts), *notes.on_training(facts)],
            parts={**storing.parts(plan, finished), **own_text},
            device=", ".join(devices) or timing["device"],
        )

    with _workers(plan, settings) as pool:
        if earlier := results.find_intact(run.id):
            timing = DepthResult(earlier).facts["timing"]
        else:
            timing = _time_decoding(plan, encoded, pool, run.progress)
        stored = save()
        for cell, done in scheduling.train_cells(plan, waiting, encoded, pool, run.progress):
            finished[cell] = done
            stored = save()
    return stored


def _workers(plan: Plan, settings: DepthSettings) -> AbstractContextManager[Workers]:
    if scheduler := (settings.scheduler or "").strip():
        return workers.on_cluster(scheduler, settings.device)
    largest = max(parameters(plan.recipe, plan.recipe.vocabulary, cell) for cell in plan.cells)
    return workers.on_this_machine(settings.device, len(plan.cells), largest)


def _time_decoding(
    plan: Plan, encoded: dict[str, Encoded], pool: Workers, progress: Progress
) -> dict[str, Any]:
    """Time every shape of model on one worker, before any training competes with it."""
    slot = scheduling.wait_for_slots(pool, progress)[0]
    progress("Timing the decoders", 0, 0)
    shapes = sorted({(cell.encoder, cell.decoder, cell.norm) for cell in plan.cells})
    vocabulary_size = max(data.size for data in encoded.values())
    timing = pool.executor.submit(run_timing, plan.recipe, vocabulary_size, shapes, slot).result()
    names = ("{}x{}:{}".format(*shape) for shape in shapes)
    return timing | {"speeds": dict(zip(names, timing["speeds"], strict=True))}


def _input_record(data: str | Path, plan: Plan) -> Input:
    entry = entry_for(data, "parallel")
    return {
        "name": plan.data_name,
        "source": entry.name if entry else str(Path(data).expanduser().resolve()),
        "in_catalogue": entry is not None,
        "hash": plan.text_hash(),
        "notes": plan.reading_notes,
    }


def _pair_records(plan: Plan, encoded: dict[str, Encoded]) -> dict[str, dict[str, Any]]:
    pairs = {}
    for pair, text in plan.texts.items():
        sources, references = map(list, zip(*text.splits["test"], strict=True))
        lengths = scoring.sentence_counts(references, references)[:, 1]
        pairs[pair] = text.counts | {
            "too_short_for_bleu": bool(np.median(lengths) < BLEU_ORDER),
            "dropped": text.dropped,
            "too_long": encoded[pair].too_long,
            "test_in_training": text.test_in_training,
            "hash": plan.text_hash(pair),
            "vocabulary": encoded[pair].size,
            "copy_bleu": scoring.bleu(sources, references),
        }
    return pairs
