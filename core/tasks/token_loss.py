"""Token loss: how well a decoder predicts each next token, or a masked model the hidden ones."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats
from ..models.tokenising.passages import Excerpt, to_continue, to_fill
from .task import Task

if TYPE_CHECKING:
    from ..models.running.model import Model


class TokenLoss(Task[Sequence[Floats]]):
    """A row is one of the `passages`. The score is in nats per token, so lower is better."""

    def __init__(self, model: "Model", texts: Sequence[Excerpt], length: int, seed: int) -> None:
        """Each text is cut to `length` tokens. Any with nothing to predict is left out."""
        tokenizer, generator = model.tokenizer, np.random.default_rng(seed)
        length = min(length, model.max_length)
        found = (
            to_continue(tokenizer, one, length, model.max_length)
            if model.is_causal
            else to_fill(tokenizer, one.text, length, generator)
            for one in texts
        )
        self.passages = [passage for passage in found if passage.targets]
        self.counts = np.array([len(passage.targets) for passage in self.passages])

    def score(self, outputs: Sequence[Floats]) -> Floats:
        """`outputs` are each passage's losses, or their sum."""
        return np.column_stack([[own.sum(dtype=np.float64) for own in outputs], self.counts])
