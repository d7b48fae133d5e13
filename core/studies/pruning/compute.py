"""From a corpus and a language model to the stored cost of dropping its layers."""

from collections.abc import Iterator
from dataclasses import astuple, replace
from itertools import count, islice
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...arrays import Arrays
from ...inputs.loading import load_corpus, record_of
from ...models import estimates
from ...models.loading import checkpoints
from ...models.options import precision_notes
from ...models.plan import Plan
from ...store.stored import StoredResult
from ...tasks.token_loss import TokenLoss
from ..base import Run
from . import estimating, search
from .passages import draw_passages
from .result import PASSAGES_FILE
from .settings import PruningSettings

if TYPE_CHECKING:
    from .trials import Trials

# Raise this with any change to the numbers, so that older results are not taken for new ones.
_METHOD_VERSION = 2


def compute(settings: PruningSettings, run: Run) -> StoredResult:
    corpus = load_corpus(
        settings.corpus, run.progress, settings.columns, encoding=settings.encoding
    )
    texts = draw_passages(corpus, settings.sample, settings.seed)
    checkpoint = checkpoints.resolve(settings.model, settings.precision)
    identity = (_METHOD_VERSION, corpus.text_fingerprint, checkpoint.identity, settings.method())
    if stored := run.find_stored(*identity):
        return stored

    from ...models.running.predictions import load_language_model
    from .trials import Trials, speed_ups

    estimates.announce([estimating.estimate(settings, checkpoint, texts)])
    run.progress("Loading the model", 0, 0)
    model = load_language_model(checkpoint, settings.device)
    most, tried = estimating.most_to_drop(settings, model.depth), count()

    def report() -> None:
        run.progress("Leaving out layers", next(tried), estimating.count_tries(model.depth, most))

    calibration = TokenLoss(model, texts.calibration, texts.length, settings.seed)
    held_out = TokenLoss(model, texts.held_out, texts.length, settings.seed + 1)
    trials = Trials(model, calibration, (_METHOD_VERSION, checkpoint.identity), report)
    measures = trials.redundancy()
    layers = _layer_table(trials, measures, settings.seed)
    choices = pd.DataFrame(_choices(trials, measures, most, settings.seed))
    trials = Trials(model, held_out, (_METHOD_VERSION, checkpoint.identity), report)
    choices = choices.join(pd.DataFrame(_on_held_out(trials, choices, settings.seed)))
    run.progress("Timing the smaller models", 0, 0)
    best = choices["layers"][choices["chosen"]].tolist()
    speeds = speed_ups(model, max(held_out.passages, key=len), best[-1])

    source = record_of(settings.corpus, corpus)
    notes = precision_notes(checkpoint.precision, model.precision)
    notes += texts.notes
    return run.save(
        replace(settings, corpus=source["sources"], model=checkpoint.name),
        subject=f"Pruning {checkpoints.short_name(checkpoint.name)} on {corpus.name}",
        source=source,
        facts={
            "model": {
                "name": checkpoint.name,
                "revision": checkpoint.revision,
                "kind": "decoder" if model.is_causal else "encoder",
                "layers": model.depth,
            },
            "loss": trials.loss(()),
            "predictions": {
                "calibration": int(calibration.counts.sum()),
                "held_out": int(held_out.counts.sum()),
            },
            "parameters": [
                model.parameter_count(Plan.first(model.depth, dropped)) for dropped in [(), *best]
            ],
            "speed_ups": speeds.tolist(),
        },
        notes=notes,
        parts={
            "layers.parquet": layers,
            "distance.npz": {"distance": measures["distance"]},
            "choices.parquet": choices.assign(layers=choices["layers"].map(list)),
            PASSAGES_FILE: pd.DataFrame(map(vars, held_out.passages)),
        },
        device=model.device,
    )


def _layer_table(trials: "Trials", measures: Arrays, seed: int) -> pd.DataFrame:
    layers = np.arange(1, len(measures["cka"]) + 1)
    increases = [astuple(trials.increase((int(layer),), (), seed)) for layer in layers]
    table = pd.DataFrame(increases, columns=["loss_increase", "low", "high"])
    table.insert(0, "layer", layers)
    table = table.assign(block_influence=measures["influence"], cka=measures["cka"])
    return table.assign(few_tokens=measures["few_tokens"][:-1] | measures["few_tokens"][1:])


def _choices(trials: "Trials", measures: Arrays, most: int, seed: int) -> Iterator[dict[str, Any]]:
    """For each number dropped: the four proposals, of which the best is `chosen`, and baselines."""
    depth = len(measures["cka"])
    for number, found in enumerate(islice(search.greedy(trials.loss, depth), most), start=1):
        proposed = {"greedy": found, **search.by_rules(measures, number)}
        losses = {method: trials.loss(layers) for method, layers in proposed.items()}
        baselines = [("random", layers) for layers in search.at_random(depth, number, seed)]
        for method, layers in [
            *proposed.items(),
            ("deepest", search.deepest(depth, number)),
            *baselines,
        ]:
            yield {
                "count": number,
                "method": method,
                "layers": layers,
                "chosen": method == min(losses, key=losses.__getitem__),
                "calibration_loss": losses.get(method),
            }


def _on_held_out(trials: "Trials", choices: pd.DataFrame, seed: int) -> Iterator[dict[str, float]]:
    """Each choice's loss increase over the whole model, and its excess over the chosen layers'."""
    best = choices[choices["chosen"]].set_index("count")["layers"]
    names = ("increase", "low", "high", "excess", "excess_low", "excess_high")
    for number, layers in zip(choices["count"], choices["layers"], strict=True):
        increase, excess = (trials.increase(layers, over, seed) for over in ((), best[number]))
        yield dict(zip(names, (*astuple(increase), *astuple(excess)), strict=True))
