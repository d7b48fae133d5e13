"""A decoder's answers: to multiple-choice questions, or the next word of a passage."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Floats, Integers
from ..inputs.tasks.questions import Question
from ..models.plan import Plan
from ..models.running.model import Model
from ..models.running.predictions import token_losses
from ..models.tokenising.passages import Excerpt, Passage, to_answer
from .served import Outputs, ServedTask
from .task import one_per_row


class Answers(ServedTask):
    """The answer is the choice with the highest summed log probability.

    With no choices, the right answer counts if each of its tokens is the most probable one.
    """

    metric = "accuracy"

    def __init__(self, questions: Sequence[Question], groups: Integers) -> None:
        self._questions, self.groups = questions, groups
        self._has_choices = bool(questions[0].choices)
        self.excerpts = [
            Excerpt(one.context, second=answer)
            for one in questions
            for answer in one.choices or [one.label]
        ]

    def texts_for(self, model: Model) -> list[Passage]:
        tokenizer, limit = model.tokenizer, model.max_length
        return [to_answer(tokenizer, one.text, one.second, limit) for one in self.excerpts]

    def run(self, model: Model, texts: Any, plan: Plan, states: Sequence[Any] = ()) -> Outputs:
        return token_losses(model, texts, plan, states, zero_one=not self._has_choices)

    def score(self, outputs: Outputs) -> Floats:
        losses = np.array([own.sum() for own in outputs])
        is_right = losses == 0
        if self._has_choices:
            ends = np.cumsum([len(one.choices) for one in self._questions])
            both = zip(self._questions, np.split(losses, ends[:-1]), strict=True)
            is_right = np.array([one.choices[own.argmin()] == one.label for one, own in both])
        return one_per_row(is_right)
