"""A model's candidates: its stock embedding, every layer and pooling, and maps fitted to those."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import numpy as np

from ...arrays import Floats, Integers
from ...measures.comparison import FOLDS
from ...measures.projections import principal_components
from ...measures.standardising import LinearMap, Standardisation, unit_length
from ...tasks.labels import Labels
from ...tasks.vectors import VectorTask

WIDTHS = (256, 128, 64, 32)
Vectors = Callable[[int, str], Floats]
"""The (texts, width) of a layer in a pooling."""


@dataclass(frozen=True)
class Candidate:
    """`form` is stock, standardised, shortened or projected.

    `final` is the map that is saved. If it was fitted to the task's cases, then those of each fold
    are scored under one of `by_fold`, which was fitted without them.
    """

    layer: int
    pooling: str
    form: str
    final: LinearMap
    by_fold: Sequence[LinearMap] = ()
    outputs: np.ndarray = field(default_factory=lambda: np.empty(0))

    def parts(self, task: VectorTask) -> Iterator[tuple[Integers, LinearMap]]:
        """Some cases, and the map under which they are scored."""
        folds = task.fold if self.by_fold else np.zeros_like(task.fold)
        for number, own in enumerate(self.by_fold or [self.final]):
            if len(cases := np.flatnonzero(folds == number)):
                yield cases, own

    def scored(self, task: VectorTask, vectors: Floats) -> "Candidate":
        parts = [
            (cases, task.outputs(own.embed(vectors), cases)) for cases, own in self.parts(task)
        ]
        cases, outputs = map(np.concatenate, zip(*parts, strict=True))
        return replace(self, outputs=outputs[cases.argsort()])

    def shortened(self, width: int) -> "Candidate":
        final, *by_fold = (own.first(width) for own in (self.final, *self.by_fold))
        return replace(self, final=final, by_fold=by_fold)


def _training_cases(task: VectorTask) -> list[Integers]:
    """All the cases, then all but those of each fold."""
    return [np.flatnonzero(task.fold != number) for number in range(-1, FOLDS)]


def _projected(task: VectorTask, layer: int, pooling: str, vectors: Floats, seed: int) -> Candidate:
    """Each fold has the shrinkage that does best on the others, and the final map that on all."""
    points = unit_length(vectors)
    fitted = zip(*(task.projections(points, cases) for cases in _training_cases(task)), strict=True)
    tries = [
        Candidate(layer, pooling, "projected", final, by_fold).scored(task, vectors)
        for final, *by_fold in fitted
    ]
    found = task.compare([task.second_score(one.outputs) for one in tries], seed, task.folds)
    best, *chosen = (tries[one.scores.argmax()] for one in (found, *found.by_fold))
    outputs = np.array([one.outputs for one in chosen])[task.fold, np.arange(len(task.fold))]
    by_fold = [one.by_fold[number] for number, one in enumerate(chosen)]
    return replace(best, by_fold=by_fold, outputs=outputs)


def _shorter(task: VectorTask, whole: Candidate, vectors: Floats) -> Iterator[Candidate]:
    """A map's dimensions come in order of importance."""
    widths = (width for width in WIDTHS if width < whole.final.width)
    return (whole.shortened(width).scored(task, vectors) for width in widths)


def candidates_of(
    task: VectorTask, vectors: Vectors, facts: Mapping[str, Any], seed: int
) -> Iterator[Candidate]:
    """`facts` are the encoder's, with the model's `layers` and the `poolings` to try."""
    depth, usual = facts["layers"], facts.get("usual_pooling", "mean")
    last = vectors(depth, usual)
    as_it_is = LinearMap.unchanged(last.shape[1], facts.get("similarity") != "dot")
    yield (stock := Candidate(depth, usual, "stock", as_it_is).scored(task, last))
    places = list(product(range(1, depth + 1), facts["poolings"]))
    for layer, pooling in dict.fromkeys([*places, (depth, usual)]):
        own = vectors(layer, pooling)
        fitted = Standardisation.fitted_to(unit_length(own))
        standardisation = LinearMap(
            fitted.centre.astype(own.dtype), fitted.factor.astype(own.dtype)
        )
        yield Candidate(layer, pooling, "standardised", standardisation).scored(task, own)

    points = unit_length(last)
    final, *by_fold = (
        principal_components(points[task.texts_of(c)]) for c in _training_cases(task)
    )
    yield from _shorter(task, Candidate(depth, usual, "shortened", final, by_fold), last)

    if not isinstance(task, Labels):
        projected = _projected(task, depth, usual, last, seed)
        gain = task.compare([task.score(one.outputs) for one in (projected, stock)], seed)
        if gain.difference().low > 0:
            yield projected
    elif not task.are_senses:  # Senses of different words are no classes to tell apart.
        yield (projected := _projected(task, depth, usual, last, seed))
        yield from _shorter(task, projected, last)
        for layer, pooling in places:
            is_tried = layer == depth or pooling == facts.get("default_pooling", "mean")
            if is_tried and (layer, pooling) != (depth, usual):
                yield _projected(task, layer, pooling, vectors(layer, pooling), seed)
