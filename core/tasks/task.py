"""The base of every task."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

import numpy as np

from ..arrays import Floats, Integers
from ..measures.comparison import Comparison, Folds, compare, ratio

Outputs = TypeVar("Outputs")


def one_per_row(values: np.ndarray) -> Floats:
    """A `Task.score` in which every row counts once, so that the aggregate is their mean."""
    return np.column_stack([values, np.ones(len(values))])


class Task(ABC, Generic[Outputs]):
    """Rows with the same one of the `groups` are resampled together."""

    groups: Integers | None = None

    @abstractmethod
    def score(self, outputs: Outputs) -> Floats:
        """A value for each row: by default, a total and the count that it is a total of."""

    def aggregate(self, values: Floats, weights: Floats) -> Floats:
        return ratio(values, weights)

    def compare(
        self, values: Floats | Sequence[Floats], seed: int, folds: Folds | None = None
    ) -> Comparison:
        """Compare several candidates by their `score`s."""
        return compare(values, self.aggregate, self.groups, seed, folds)
