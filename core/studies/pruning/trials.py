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
from ...measures.outliers import outliers
from ...measures.redundancy import redundancy
from ...models.hardware import cpu
from ...models.hardware.devices import clock_for
from ...models.running.language_model import LanguageModel
from ...models.tokenising.passages import Passage
from ...store import state_cache
from .search import Layers

_TIMED_TURNS, _SECONDS_OF_TIMING = 24, 60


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
        """The similarity measures, on the texts' own tokens, and where a `few_tokens` dominate."""
        pairs = zip(self._states, self._passages, strict=True)
        states = torch.cat([own[:, passage.text_positions] for own, passage in pairs], dim=1)
        vectors = states.float().numpy()
        return redundancy(vectors) | {"few_tokens": outliers(vectors)["few_items"]}


def speed_ups(model: LanguageModel, passage: Passage, most: Layers) -> Floats:
    """How many times as fast the model reads a passage without one layer, two, and so on to `most`.

    Timing is too noisy to tell one layer from none. So only the whole model and the smallest are
    timed, in turns, and the median saving is shared among the layers. A CPU uses one thread.
    """
    savings, started = [], time.monotonic()
    with cpu.on_one_thread():
        clock = clock_for(model.model.device)

        def seconds(dropped: Layers) -> float:
            before = clock()
            model.losses([passage], dropped)
            return max(clock() - before, 1e-9)

        for turn in range(_TIMED_TURNS):
            times = {layers: seconds(layers) for layers in ([(), most] if turn % 2 else [most, ()])}
            savings.append(1 - times[most] / times[()])
            if time.monotonic() - started > _SECONDS_OF_TIMING:
                break
    return 1 / (1 - np.median(savings) * np.arange(1, len(most) + 1) / len(most))
