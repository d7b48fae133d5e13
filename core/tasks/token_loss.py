"""Token loss: how well a decoder predicts each next token, or a masked model the hidden ones."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Floats
from ..models.plan import Plan
from ..models.running.model import Model
from ..models.running.predictions import token_losses
from ..models.tokenising.passages import Excerpt, Passage, to_continue, to_fill
from .served import Outputs, UnlabelledTask


class TokenLoss(UnlabelledTask):
    """A row is one of the `passages`. The score is in nats per token, so lower is better."""

    metric = "perplexity"

    def __init__(self, model: Model, texts: Sequence[Excerpt], length: int, seed: int) -> None:
        """Each text is cut to `length` tokens. Any with nothing to predict is left out."""
        self._tokenizer, generator = model.tokenizer, np.random.default_rng(seed)
        length = min(length, model.max_length)
        found = [
            to_continue(self._tokenizer, one, length, model.max_length)
            if model.is_causal
            else to_fill(self._tokenizer, one.text, length, generator)
            for one in texts
        ]
        self.excerpts = [one for one, own in zip(texts, found, strict=True) if own.targets]
        self.passages = [passage for passage in found if passage.targets]
        self.counts = np.array([len(passage.targets) for passage in self.passages])

    def texts_for(self, model: Model) -> list[Passage]:
        """A decoder with other tokens reads the same text, and its loss is per token of ours."""
        if model.tokenizer.get_vocab() == self._tokenizer.get_vocab():
            return self.passages
        read = (Excerpt(self._tokenizer.decode(one.targets)) for one in self.passages)
        return [to_continue(model.tokenizer, one, sys.maxsize, model.max_length) for one in read]

    def run(self, model: Model, texts: Any, plan: Plan, states: Sequence[Any] = ()) -> Outputs:
        return token_losses(model, texts, plan, states)

    def score(self, outputs: Outputs) -> Floats:
        return np.column_stack([[own.sum(dtype=np.float64) for own in outputs], self.counts])

    def describe(self, outputs: Outputs, row: int) -> str:
        return f"perplexity {np.exp(outputs[row].mean(dtype=np.float64)):,.0f}"
