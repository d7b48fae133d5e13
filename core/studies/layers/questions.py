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
    by = f", by {min(gains):.1f} to {max(gains):.1f} points of neighbour agreement" if gains else ""
    return Claim(
        f"Do middle layers beat the last, on {words}?",
        ANSWERED,
        f"In {len(beaten)} of {len(results)} models an earlier layer beats the last beyond "
        f"noise{by}. The best layer lies from {min(depths):.0%} to {max(depths):.0%} of the way "
        "up.",
        f"The layer just half way up, which needs no labels to find, scores above the last in "
        f"{half_way} of them.",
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
    answer = "Better" if chance_of_at_least(hits, shares) < 0.05 else "No better"
    by_groups = np.mean([_shortfall(result, _middle(group)) for result, group in cases])
    half_way = np.mean([_shortfall(result, _middle(result.layers)) for result in results])
    last = np.mean([_shortfall(result, result.layers[-1]) for result in results])
    return Claim(
        f"Do the groups found without labels foretell the best layer, on {words}?",
        ANSWERED,
        f"{answer} than chance. The largest group holds the best layer in {hits} of "
        f"{len(results)} models, and its middle layer is {by_groups:.1f} points below the best, on "
        "average.",
        f"Random layers would fall in that group {sum(shares):.1f} times. With no groups, the "
        f"layer half way up is {half_way:.1f} points below the best, and the last {last:.1f}.",
        "layers-quality",
        _side_by_side(results),
    )
