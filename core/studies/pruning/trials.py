"""Trying a model on some passages with layers left out. Every try is cached, so a run resumes."""

import time
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from ...arrays import Arrays, Floats
from ...errors import LayerscopeError
from ...hashing import digest
from ...measures.redundancy import redundancy
from ...models import cpu
from ...models.devices import clock_for
from ...models.language_model import LanguageModel
from ...models.passages import Passage
from ...store import state_cache
from .search import Layers

_TIMED_ROUNDS = 3


class Trials:
    """`identity` is that of the model. `on_try` is called before each try that is new to it."""

    def __init__(
        self,
        model: LanguageModel,
        passages: Sequence[Passage],
        identity: object,
        on_try: Callable[[], None],
    ) -> None:
        self._model, self._passages, self._on_try = model, passages, on_try
        self._key = digest(identity, [(one.ids, one.targets) for one in passages])
        self._totals: dict[Layers, Floats] = {}
        self.counts = np.array([len(passage.targets) for passage in passages])

    @cached_property
    def _states(self) -> list[Tensor]:
        states = self._model.states(self._passages)
        if not all(one.isfinite().all() for one in states):
            raise LayerscopeError(
                f'The model "{self._model.model.name}" gives values that are not finite. Its '
                "weights may be damaged, or its training may have diverged."
            )
        return states

    def totals(self, dropped: Layers) -> Floats:
        """Each passage's loss without these layers, summed over its `counts` of predictions."""
        if dropped not in self._totals:
            self._on_try()
            if not (known := state_cache.get(key := digest(self._key, dropped))):
                losses = self._model.losses(self._passages, dropped, self._states)
                known = {"totals": np.array([one.sum(dtype=np.float64) for one in losses])}
                state_cache.put(key, known)
            self._totals[dropped] = known["totals"]
        return self._totals[dropped]

    def loss(self, dropped: Layers) -> float:
        """In nats per token. A model that has broken down has the worst of all."""
        return float(np.nan_to_num(self.totals(dropped).sum() / self.counts.sum(), nan=np.inf))

    def redundancy(self) -> Arrays:
        """The similarity measures, on the texts' own tokens."""
        pairs = zip(self._states, self._passages, strict=True)
        states = torch.cat([own[:, passage.text_positions] for own, passage in pairs], dim=1)
        return redundancy(states.float().numpy())


def speed_ups(model: LanguageModel, passage: Passage, choices: Sequence[Layers]) -> Floats:
    """How many times as fast the model reads a passage without each of the `choices`.

    They take turns, and each has its best time. A CPU uses one thread, which other load spares.
    """
    seconds = np.empty((_TIMED_ROUNDS, 1 + len(choices)))
    with cpu.on_one_thread():
        clock = clock_for(model.model.device)
        for turn, at in np.ndindex(seconds.shape):
            started = clock()
            model.losses([passage], [(), *choices][at])
            seconds[turn, at] = clock() - started
    best = np.maximum(seconds.min(axis=0), time.get_clock_info("thread_time").resolution)
    return best[0] / best[1:]
