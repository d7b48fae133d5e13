"""Running a model's plans on one task. Every output is cached, so a stopped run resumes."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, Generic, TypeVar

import numpy as np
import torch
from torch import Tensor

from ...arrays import Arrays, Floats
from ...hashing import digest
from ...measures.outliers import outliers
from ...measures.redundancy import redundancy
from ...models.plan import Plan
from ...models.running.model import Model
from ...models.running.outputs import block_states
from ...models.tokenising.passages import Passage
from ...store import state_cache
from ...tasks.served import Outputs, ServedTask, UnlabelledTask

METHOD_VERSION = 3
"""Raise this with any change to the numbers, so that older ones are not taken for new ones."""
_Task = TypeVar("_Task", bound=ServedTask)


class Trials(Generic[_Task]):
    """A plan starts from the original model's states before its first change.

    Those are held for one part of the texts at a time, of about `part_tokens`.
    """

    def __init__(self, model: Model, task: _Task, part_tokens: float = np.inf) -> None:
        self.model, self.task, self.texts = model, task, task.texts_for(model)
        parts = np.cumsum(list(map(len, self.texts))) // part_tokens
        cuts = [0, *(np.flatnonzero(np.diff(parts)) + 1).tolist(), len(parts)]
        self._parts = [self.texts[start:end] for start, end in pairwise(cuts)]
        identity = (METHOD_VERSION, model.checkpoint.identity, model.device, task.metric)
        self.keys = [digest(identity, list(map(vars, own))) for own in self._parts]
        self.states = lru_cache(1)(self._states)

    def _states(self, part: int) -> list[Tensor]:
        return block_states(self.model, self._parts[part])

    def _outputs(self, part: int, plan: Plan) -> list[Floats]:
        if known := state_cache.get(key := digest(self.keys[part], plan.fingerprint)):
            return np.split(known["outputs"], known["ends"][:-1])
        found = self.task.run(self.model, self._parts[part], plan, self.states(part))
        ends = np.cumsum(list(map(len, found)))
        state_cache.put(key, {"outputs": np.concatenate(found), "ends": ends})
        return list(found)

    def outputs(self, plan: Plan) -> Outputs:
        return [own for part in range(len(self._parts)) for own in self._outputs(part, plan)]

    def run_all(self, plans: Sequence[Plan], report: Callable[[int, int], None]) -> None:
        """Fill the cache a part at a time, so that no part's states are made twice."""
        for part in range(len(self._parts)):
            for at, plan in enumerate(plans):
                report(part * len(plans) + at, len(self._parts) * len(plans))
                self._outputs(part, plan)
        self.states.cache_clear()


class Calibration(Trials[UnlabelledTask]):
    """The text by which layers and repairs are chosen."""

    def losses(self, plan: Plan) -> Floats:
        return self.task.losses(self.outputs(plan))

    def loss(self, plan: Plan) -> float:
        """A model that has broken down has the worst of all."""
        total, count = self.losses(plan).sum(axis=0)
        return float(np.nan_to_num(total / max(count, 1), nan=np.inf))

    def redundancy(self) -> Arrays:
        """The similarity measures, on the texts' own tokens, and where a `few_tokens` dominate."""
        tokenizer = self.model.tokenizer
        special = list({*tokenizer.all_special_ids} - {tokenizer.unk_token_id})

        def own_tokens(text: Any) -> Any:
            if isinstance(text, Passage):
                return text.text_positions
            return np.flatnonzero(~np.isin(text.inputs["input_ids"], special))

        pairs = zip(self.states(0), self.texts, strict=True)
        vectors = torch.cat([own[:, own_tokens(text)] for own, text in pairs], dim=1).numpy()
        return redundancy(vectors) | {"few_tokens": outliers(vectors)["few_items"]}
