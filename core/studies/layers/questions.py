"""Two questions about the best layer, answered across the models that have read one word set."""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from ...arrays import Floats
from ..claim import ANSWERED, Claim, Link
from .result import LayersResult

_FEWEST_MODELS = 3


def questions(results: Sequence[LayersResult], words: str) -> Iterator[Claim]:
    """The `results` are of different models on the same `words`, with neighbour agreement."""
    if len(results) >= _FEWEST_MODELS:
        ordered = sorted(results, key=lambda result: (-len(result.layers), result.title))
        yield _middle_against_last(ordered, words)
        yield _groups_foretell(ordered, words)


def _side_by_side(results: Sequence[LayersResult]) -> Link:
    first, *others = (result.id for result in results)
    return {"result": first, "compare": others, "see": "models"}


def _points(result: LayersResult) -> Floats:
    return 100 * result.neighbours["agreement"]


def _middle(layers: Sequence[int]) -> int:
    return layers[(len(layers) - 1) // 2]


def _shortfall(result: LayersResult, layer: int) -> float:
    """How many points of neighbour agreement a layer is below the best."""
    return float(_points(result).max() - _points(result)[result.layers.index(layer)])


def _middle_against_last(results: Sequence[LayersResult], words: str) -> Claim:
    beaten = [result for result in results if result.layers[-1] not in result.best_layers]
    gains = [_shortfall(result, result.layers[-1]) for result in beaten]
    depths = [result.best_layers[0] / result.layers[-1] for result in results]
    half_way = sum(_shortfall(r, _middle(r.layers)) < _shortfall(r, r.layers[-1]) for r in results)
    by = f", by {min(gains):.1f} to {max(gains):.1f} percentage points" if gains else ""
    return Claim(
        f"Do middle layers beat the last, on {words}?",
        ANSWERED,
        f"In {len(beaten)} of {len(results)} models, an earlier layer clearly beats the last{by}.",
        f"It takes labels to find the best layer, which lies anywhere from {min(depths):.0%} to "
        f"{max(depths):.0%} of a model's depth. Simply taking the middle layer beats the last in "
        f"{half_way} of the {len(results)}.",
        "layers-quality",
        _side_by_side(results),
    )


def chance_of_at_least(count: int, probabilities: Sequence[float]) -> float:
    """The probability that so many of some independent events happen, or more."""
    distribution = reduce(np.convolve, ([1 - one, one] for one in probabilities), np.ones(1))
    return float(distribution[count:].sum())


def _groups_foretell(results: Sequence[LayersResult], words: str) -> Claim:
    """The rule tested is the plainest that the groups offer: take the middle of the largest."""
    cases = [(result, max(result.stack.cut().groups, key=len)) for result in results]
    hits = sum(result.best_layers[0] in group for result, group in cases)
    shares = [len(group) / len(result.layers) for result, group in cases]
    answer = "Yes" if chance_of_at_least(hits, shares) < 0.05 else "No"
    by_groups = np.mean([_shortfall(result, _middle(group)) for result, group in cases])
    half_way = np.mean([_shortfall(result, _middle(result.layers)) for result in results])
    last = np.mean([_shortfall(result, result.layers[-1]) for result in results])
    return Claim(
        f"Do the groups found without labels point to the best layer, on {words}?",
        ANSWERED,
        f"{answer}. The best layer is in the largest group in {hits} of {len(results)} models, "
        f"where chance would give about {sum(shares):.0f}.",
        f"Taking the middle of that group loses {by_groups:.1f} points against the best layer, on "
        f"average. Taking the model's middle layer loses {half_way:.1f}, and taking its last layer "
        f"loses {last:.1f}.",
        "layers-quality",
        _side_by_side(results),
    )
