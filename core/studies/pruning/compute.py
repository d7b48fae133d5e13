"""From some text and a model to stored smaller models, each with its quality and its speed."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from ...errors import LayerscopeError
from ...models import estimates
from ...models.loading import checkpoints, networks
from ...models.options import precision_notes
from ...models.plan import Plan
from ...models.running.model import Model
from ...models.running.outputs import load_to_cut, load_whole
from ...progress import Progress
from ...store import state_cache
from ...store.stored import Parts, StoredResult
from ...tasks.agreement import SameNeighbours, unlabelled_task
from ...tasks.similarity import Embedding
from ...tasks.token_loss import TokenLoss
from ..base import Run
from . import estimating, reading, scoring, timing
from .choosing import Chooser, Size
from .result import PASSAGES_FILE, examples_file, weights_file
from .settings import PruningSettings
from .trials import METHOD_VERSION, Calibration, Trials

_TEST_PART_TOKENS = 8192
_STAGES = {"held-out": "held-out text", "general": "general text", "test": "the test"}
_log = logging.getLogger(__name__)


def compute(settings: PruningSettings, run: Run) -> StoredResult:
    checkpoint = checkpoints.resolve(settings.model, settings.precision)
    others = checkpoints.resolve_distinct(settings.against, settings.precision)
    read = reading.read(settings, networks.kind_of(checkpoint), run.progress)
    texts, test, seed = read.texts, read.test, settings.seed
    if test:
        _log.info(
            "Test: %s, %s rows. Read as %s.", test.task, reading.rows_in(test), test.description
        )
    content = (read.given.corpus.text_fingerprint, read.given.pairs, test and test.fingerprint)
    models = [one.identity for one in (checkpoint, *others)]
    if stored := run.find_stored(METHOD_VERSION, content, models, settings.method()):
        return stored

    estimates.announce(estimating.estimate(settings, checkpoint, others, read))
    run.enter_context(state_cache.kept_open())
    run.progress("Loading the model", 0, 0)
    model = load_to_cut(checkpoint, settings.device)
    stock = [load_whole(one, settings.device) for one in others]
    for one in stock:
        scoring.require_comparable(model, one)
    if settings.distil and model.is_blockwise:
        raise LayerscopeError("The model is too large to distil on this machine.", distil=None)
    trials: dict[str, Trials[Any]] = {}
    if test:
        trials["test"] = Trials(model, scoring.test_of(model, test, seed), _TEST_PART_TOKENS)
    for name, excerpts in (("held-out", texts.held_out), ("general", read.general)):
        trials[name] = Trials(model, unlabelled_task(model, excerpts, texts.length, seed + 1))

    calibration = Calibration(model, unlabelled_task(model, texts.calibration, texts.length, seed))
    chooser = Chooser(calibration, texts, settings, run.progress)
    sizes, held_out = chooser.sizes(), trials["held-out"]
    parts: Parts = {
        "layers.parquet": chooser.layer_table,
        "distance.npz": {"distance": chooser.measures["distance"]},
    }
    calibration.states.cache_clear()
    if isinstance(held_out.task, TokenLoss):
        report = partial(run.progress, "Scoring the rules and random choices")
        parts["choices.parquet"] = scoring.rules_and_baselines(held_out, sizes, seed, report)
        parts[PASSAGES_FILE] = pd.DataFrame(map(vars, held_out.task.passages))
    parts["scores.parquet"] = _scores(trials, sizes, stock, seed, run.progress)
    for name in ("held-out", "general"):
        found = scoring.examples(trials[name], sizes)
        parts[examples_file(name)] = pd.DataFrame(
            found, columns=["count", "text", "whole", "small"]
        )
    for count, size in enumerate(sizes, 1):
        if size.repair != "none":
            parts[weights_file(count)] = size.plan.to_arrays()

    run.progress("Timing the models", 0, 0)
    runs = [(model, Plan.first(model.depth)), *((model, size.plan) for size in sizes)]
    runs += [(one, Plan.first(one.depth)) for one in stock]
    speeds = timing.speed_ups(held_out.task, runs, seed)
    measured = pd.DataFrame(speeds, columns=["speed_up", "speed_low", "speed_high"])
    measured.insert(0, "parameters", [own.parameter_count(plan) for own, plan in runs])
    described = [(list(size.dropped), size.method, size.repair) for size in sizes]
    table = pd.DataFrame([([], "", "none"), *described], columns=["dropped", "method", "repair"])
    parts["sizes.parquet"] = table.join(measured)

    source, names = read.source, [one.name for one in others]
    named_test = source.get("test_table", settings.test)
    tested = f", tested on {test.name}" if test and test.name != source["name"] else ""
    return run.save(
        replace(
            settings,
            corpus=source["sources"],
            model=checkpoint.name,
            against=names,
            test=named_test,
        ),
        subject=f"Pruning {checkpoints.short_name(checkpoint.name)} on {source['name']}{tested}",
        source=source,
        facts={
            "model": model.facts,
            "against": [
                one.facts | own
                for one, own in zip(stock, measured[len(table) :].to_dict("records"), strict=True)
            ],
            "metric": held_out.task.metric,
            "test": test
            and {
                "name": test.name,
                "task": test.task,
                "metric": trials["test"].task.metric,
                "rows": reading.rows_in(test),
            },
            "texts": {
                "length": texts.length,
                "calibration": len(calibration.texts),
                "held_out": len(held_out.texts),
                "repair": len(texts.repair),
                "has_chat_template": bool(
                    texts.held_out[0].turns and model.tokenizer.chat_template
                ),
                "steps": max(size.steps for size in sizes),
            },
            "predictions": {
                name: int(own.task.counts.sum())
                for name, own in (("calibration", calibration), ("held_out", held_out))
                if isinstance(own.task, TokenLoss)
            },
        },
        notes=[*precision_notes(checkpoint.precision, model.precision), *read.notes],
        parts=parts,
        device=model.device,
    )


def _scores(
    trials: dict[str, Trials[Any]],
    sizes: Sequence[Size],
    stock: Sequence[Model],
    seed: int,
    progress: Progress,
) -> pd.DataFrame:
    """A row for each variant on each `data`. In "index", queries meet the original's vectors."""
    tables = {}
    for name, stage in _STAGES.items():
        if name not in trials:
            continue
        own = trials[name]
        task, model, plans = own.task, own.model, scoring.plans_of(own.model.depth, sizes)
        own.run_all(list(plans.values()), partial(progress, f"Scoring on {stage}"))
        values = {variant: task.score(own.outputs(plan)) for variant, plan in plans.items()}
        for at, other in enumerate(stock):
            progress(f"Scoring the other models on {stage}", at, len(stock))
            values["stock", at] = task.score(scoring.stock_outputs(task, model, other))
        tables[name] = scoring.scores(task, values, seed)
        is_search = isinstance(task, Embedding) and task.is_search
        if is_search or (isinstance(task, SameNeighbours) and name == "held-out"):
            index = own.outputs(plans["whole", 0])
            ours = {key: plan for key, plan in plans.items() if key[0] in ("whole", "small")}
            values = {key: task.score(own.outputs(plan), index) for key, plan in ours.items()}
            tables["index"] = scoring.scores(task, values, seed)
    return pd.concat(table.assign(data=name) for name, table in tables.items())
