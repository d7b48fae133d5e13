"""Choosing the layers to drop: similarity proposes, and measured loss decides."""

from collections.abc import Callable, Iterator

import numpy as np

from ...arrays import Arrays, Floats

RETRIED, RANDOM_DRAWS = 5, 5
Layers = tuple[int, ...]
"""Layers to drop, counted from 1 and in order."""


def _lowest(values: Floats, count: int) -> Layers:
    return tuple(sorted((np.argsort(values, kind="stable")[:count] + 1).tolist()))


def by_rules(measures: Arrays, count: int) -> dict[str, Layers]:
    """The layers that each similarity rule would drop. `measures` are from `redundancy`."""
    first = int(measures["distance"].diagonal(count).argmin()) + 1
    return {
        "influence": _lowest(measures["influence"], count),
        "distance": tuple(range(first, first + count)),
        "cka": _lowest(-measures["cka"], count),
    }


def greedy(loss_without: Callable[[Layers], float], depth: int) -> Iterator[Layers]:
    """Drop one more layer at a time, trying again only the five that last cost the least."""
    dropped: Layers = ()
    loss = loss_without(dropped)
    costs = {layer: loss_without((layer,)) - loss for layer in range(1, depth + 1)}
    while costs:
        tries = {
            layer: tuple(sorted((*dropped, layer)))
            for layer in sorted(costs, key=costs.__getitem__)[:RETRIED]
        }
        costs |= {layer: loss_without(layers) - loss for layer, layers in tries.items()}
        best = min(tries, key=costs.__getitem__)
        dropped, loss = tries[best], loss + costs.pop(best)
        yield dropped


def deepest(depth: int, count: int) -> Layers:
    """The deepest layers but the last."""
    return tuple(range(depth - count, depth))


def at_random(depth: int, count: int, seed: int) -> list[Layers]:
    """Random choices, which spare the first and last layers for as long as there are others."""
    generator, draws = np.random.default_rng(seed), []
    for _ in range(RANDOM_DRAWS):
        order = [*generator.permutation(np.arange(2, depth)), *generator.permutation([1, depth])]
        draws.append(tuple(sorted(map(int, order[:count]))))
    return draws
