"""Timing the original model and the smaller ones, in turns, on the same texts."""

import time
from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ...measures.comparison import compare
from ...models.hardware import cpu
from ...models.hardware.devices import clock_for
from ...models.plan import Plan
from ...models.running.model import Model
from ...tasks.served import ServedTask

ROUNDS, _FEWEST_ROUNDS, _SECONDS = 12, 3, 20
_CPU_TOKENS, _GPU_TOKENS = 384, 8192


def speed_ups(task: ServedTask, runs: Sequence[tuple[Model, Plan]], seed: int) -> Floats:
    """(runs, 3): how many times as fast each is as the first, with its 95% interval over rounds.

    A CPU uses one thread, which other programs disturb least. Changed weights take no longer, so
    they are left out.
    """
    first = runs[0][0]
    texts = {model: task.texts_for(model) for model in {model for model, _ in runs}}
    lengths = np.cumsum(list(map(len, texts[first])))
    count = 1 + int(lengths.searchsorted(_CPU_TOKENS if first.device == "cpu" else _GPU_TOKENS))
    texts = {model: own[:count] for model, own in texts.items()}
    generator, rounds, started = np.random.default_rng(seed), [], time.monotonic()
    with cpu.on_one_thread():
        clock = clock_for(first.device)

        def seconds(at: int) -> float:
            (model, plan), before = runs[at], clock()
            task.run(model, texts[model], Plan(plan.layers, dense=plan.dense))
            return max(clock() - before, 1e-9)

        seconds(0)  # The first run sets the libraries up.
        for done in range(ROUNDS):
            if done >= _FEWEST_ROUNDS and time.monotonic() - started > _SECONDS:
                break
            times = {at: seconds(at) for at in generator.permutation(len(runs)).tolist()}
            rounds.append([np.log(times[0] / times[at]) for at in range(len(runs))])
    compared = compare(np.transpose(rounds), seed=seed)
    return np.exp(np.column_stack([compared.scores, *compared.bounds]))
