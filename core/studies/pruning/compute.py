"""From a corpus and a language model to the stored cost of dropping its layers."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...arrays import Arrays
from ...inputs.loading import load_corpus, record_of
from ...measures.resampling import ratio_interval
from ...models import estimates
from ...models.loading import checkpoints
from ...models.options import precision_notes
from ...store.stored import StoredResult
from ..base import Run
from . import plan, search
from .passages import draw_passages
from .result import PASSAGES_FILE
from .search import Layers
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

    from ...models.running.language_model import LanguageModel
    from .trials import Trials, speed_ups

    estimates.announce([plan.estimate(settings, checkpoint, texts)])
    run.progress("Loading the model", 0, 0)
    model = LanguageModel(checkpoint, settings.device)
    most, tried = plan.most_to_drop(settings, model.depth), count()
    passages = {
        "calibration": model.passages(texts.calibration, texts.length, settings.seed),
        "held_out": model.passages(texts.held_out, texts.length, settings.seed + 1),
    }

    def trials_on(part: str) -> Trials:
        def report() -> None:
            run.progress("Leaving out layers", next(tried), plan.count_tries(model.depth, most))

        return Trials(model, passages[part], (_METHOD_VERSION, checkpoint.identity), report)

    trials = trials_on("calibration")
    measures, calibration_tokens = trials.redundancy(), int(trials.counts.sum())
    layers = _layer_table(trials, measures, settings.seed)
    choices = pd.DataFrame(_choices(trials, measures, most, settings.seed))
    trials = trials_on("held_out")
    choices = choices.join(pd.DataFrame(_on_held_out(trials, choices, settings.seed)))
    run.progress("Timing the smaller models", 0, 0)
    best = choices["layers"][choices["chosen"]].tolist()
    speeds = speed_ups(model, max(passages["held_out"], key=len), best[-1])

    source = record_of(settings.corpus, corpus)
    notes = precision_notes(checkpoint.precision, model.model.precision)
    notes += texts.notes
    return run.save(
        replace(settings, corpus=source["sources"], model=checkpoint.name),
        subject=f"Pruning {checkpoints.short_name(checkpoint.name)} on {corpus.name}",
        source=source,
        facts={
            "model": {
                "name": checkpoint.name,
                "revision": checkpoint.revision,
                "kind": "decoder" if model.is_decoder else "encoder",
                "layers": model.depth,
            },
            "loss": trials.loss(()),
            "predictions": {
                "calibration": calibration_tokens,
                "held_out": int(trials.counts.sum()),
            },
            "parameters": [model.parameters_without(layers) for layers in [(), *best]],
            "speed_ups": speeds.tolist(),
        },
        notes=notes,
        parts={
            "layers.parquet": layers,
            "distance.npz": {"distance": measures["distance"]},
            "choices.parquet": choices.assign(layers=choices["layers"].map(list)),
            PASSAGES_FILE: pd.DataFrame(map(vars, passages["held_out"])),
        },
        device=model.model.device,
    )


def _increase(trials: "Trials", layers: Layers, over: Layers, seed: int) -> tuple[float, ...]:
    """How much higher the loss is without `layers` than without `over`, with its interval."""
    return ratio_interval(trials.totals(layers) - trials.totals(over), trials.counts, seed)


def _layer_table(trials: "Trials", measures: Arrays, seed: int) -> pd.DataFrame:
    layers = np.arange(1, len(measures["cka"]) + 1)
    increases = [_increase(trials, (int(layer),), (), seed) for layer in layers]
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
        values = (
            *_increase(trials, layers, (), seed),
            *_increase(trials, layers, best[number], seed),
        )
        yield dict(zip(names, values, strict=True))
