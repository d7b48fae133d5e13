"""Trying a model on a task with layers left out. Every try is cached, so a run resumes."""

import time
from collections.abc import Callable
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from ...arrays import Arrays, Floats
from ...hashing import digest
from ...measures.comparison import Interval
from ...measures.outliers import outliers
from ...measures.redundancy import redundancy
from ...models.hardware import cpu
from ...models.hardware.devices import clock_for
from ...models.plan import Plan
from ...models.running.model import Model
from ...models.running.predictions import block_states, token_losses
from ...models.tokenising.passages import Passage
from ...store import state_cache
from ...tasks.token_loss import TokenLoss
from .search import Layers

_TIMED_TURNS, _SECONDS_OF_TIMING = 24, 60


class Trials:
    """`identity` is that of the model. `on_try` is called before each try that is new to it."""

    def __init__(
        self, model: Model, task: TokenLoss, identity: object, on_try: Callable[[], None]
    ) -> None:
        self._model, self.task, self._on_try = model, task, on_try
        self._key = digest(identity, [(one.ids, one.targets) for one in task.passages])
        self._values: dict[Layers, Floats] = {}

    @cached_property
    def _states(self) -> list[Tensor]:
        return block_states(self._model, self.task.passages)

    def values(self, dropped: Layers) -> Floats:
        """The task's value for each passage, without these layers."""
        if dropped not in self._values:
            self._on_try()
            if not (known := state_cache.get(key := digest(self._key, dropped))):
                plan = Plan.first(self._model.depth, without=dropped)
                losses = token_losses(self._model, self.task.passages, plan, self._states)
                state_cache.put(key, known := {"totals": self.task.score(losses)[:, 0]})
            self._values[dropped] = self.task.score(list(known["totals"]))
        return self._values[dropped]

    def loss(self, dropped: Layers) -> float:
        """In nats per token. A model that has broken down has the worst of all."""
        total, count = self.values(dropped).sum(axis=0)
        return float(np.nan_to_num(total / count, nan=np.inf))

    def increase(self, dropped: Layers, over: Layers, seed: int) -> Interval:
        """How much higher the loss is without the one set of layers than without the other."""
        return self.task.compare([self.values(dropped), self.values(over)], seed).difference()

    def redundancy(self) -> Arrays:
        """The similarity measures, on the texts' own tokens, and where a `few_tokens` dominate."""
        pairs = zip(self._states, self.task.passages, strict=True)
        states = torch.cat([own[:, passage.text_positions] for own, passage in pairs], dim=1)
        vectors = states.float().numpy()
        return redundancy(vectors) | {"few_tokens": outliers(vectors)["few_items"]}


def speed_ups(model: Model, passage: Passage, most: Layers) -> Floats:
    """How many times as fast the model reads a passage without one layer, two, and so on to `most`.

    Timing is too noisy to tell one layer from none. So only the whole model and the smallest are
    timed, in turns, and the median saving is shared among the layers. A CPU uses one thread.
    """
    savings, started = [], time.monotonic()
    with cpu.on_one_thread():
        clock = clock_for(model.device)

        def seconds(dropped: Layers) -> float:
            before = clock()
            token_losses(model, [passage], Plan.first(model.depth, without=dropped))
            return max(clock() - before, 1e-9)

        for turn in range(_TIMED_TURNS):
            times = {layers: seconds(layers) for layers in ([(), most] if turn % 2 else [most, ()])}
            savings.append(1 - times[most] / times[()])
            if time.monotonic() - started > _SECONDS_OF_TIMING:
                break
    return 1 / (1 - np.median(savings) * np.arange(1, len(most) + 1) / len(most))
