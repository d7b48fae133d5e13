"""The base of a task on what a model gives its users, such as vectors, labels or predictions."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Floats
from ..measures.standardising import unit_length
from ..models.plan import Plan
from ..models.running.model import Model
from ..models.running.outputs import outputs
from ..models.served_inputs import encode
from ..models.tokenising.passages import Excerpt, Texts
from .task import Task

Outputs = Sequence[Floats]
"""An array for each text."""


class ServedTask(Task[Outputs]):
    """Any model of the right kind can take it, since its rows are `excerpts` and not tokens."""

    metric: str
    excerpts: Sequence[Excerpt]

    def texts_for(self, model: Model) -> Texts:
        return encode(model, self.excerpts)

    def run(self, model: Model, texts: Any, plan: Plan, states: Sequence[Any] = ()) -> Outputs:
        """An embedder's vectors are scaled so that their dot product is its similarity."""
        found = outputs(model, texts, plan, states)
        by_dot = model.pipeline and model.pipeline.similarity_fn_name == "dot"
        by_cosine = model.kind == "embedder" and not by_dot
        return list(unit_length(np.array(found))) if by_cosine else found

    def outputs_of(self, model: Model) -> Outputs:
        return self.run(model, self.texts_for(model), Plan.first(model.depth))


class UnlabelledTask(ServedTask):
    """It needs only text, so it can choose layers and repairs."""

    def losses(self, outputs: Outputs) -> Floats:
        """A total and a count for each text. Unlike some scores, it shows the smallest change."""
        return self.score(outputs)

    @abstractmethod
    def describe(self, outputs: Outputs, row: int) -> str:
        """What a model made of one text."""
