"""The base of a task on embeddings, which compares texts by the dot products of their vectors."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from ..arrays import Floats, Integers
from ..measures.comparison import FOLDS, Folds
from ..measures.standardising import LinearMap
from .task import Task


def folds_of(groups: Integers, seed: int) -> Integers:
    """Deal whole groups to the folds, at random."""
    numbers = np.unique(groups, return_inverse=True)[1]
    return np.random.default_rng(seed).permutation(numbers.max() + 1)[numbers] % FOLDS


class VectorTask(Task[np.ndarray]):
    """`points` are the vectors of the task's `texts`, which are places among the input's items.

    Its outputs have a first axis of cases, such as queries, and each case has a `fold`.
    """

    metric: str
    second_metric: ClassVar[str] = ""
    shrinkages: ClassVar[Sequence[float]] = (0.5, 0.9)
    texts: Integers
    fold: Integers

    @abstractmethod
    def outputs(self, points: Any, cases: Integers) -> np.ndarray:
        """What the points, which may be sparse, give for these cases."""

    def all_outputs(self, every: Any) -> np.ndarray:
        """The same for every case, from a point for each of the input's items."""
        return self.outputs(every[self.texts], np.arange(len(self.fold)))

    @abstractmethod
    def texts_of(self, cases: Integers) -> Integers:
        """The points that a map may be fitted to, if it is to be scored on the other cases."""

    @abstractmethod
    def projections(self, points: Floats, cases: Integers) -> list[LinearMap]:
        """Fit a map to these cases' answers, for each of the `shrinkages`."""

    @abstractmethod
    def chance(self, outputs: np.ndarray, generator: np.random.Generator) -> Floats:
        """Scores without any skill. If they differ, no interval is narrower than their spread."""

    def second_score(self, outputs: np.ndarray) -> Floats:
        """The same as `score`, for the `second_metric`. It chooses a projection's shrinkage."""
        return self.score(outputs)

    @property
    def folds(self) -> Folds:
        """For the rows that `score` gives."""
        return Folds(self.fold)

    def folds_for(self, outputs: np.ndarray) -> Folds:
        """The same, for a choice among these (candidates, cases, ...)."""
        return self.folds
