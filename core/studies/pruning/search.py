"""Choosing the layers to drop: similarity proposes, and measured loss decides."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import combinations, product
from math import comb

import numpy as np

from ...arrays import Arrays, Floats

RETRIED, RANDOM_DRAWS = 5, 5
FEW_SETS, SWAPS, MISSES, _EXTENSIONS = 20, 6, 3, 2
SEARCH_SHARE = 0.125
"""While sets are compared, each is refitted on at least this share of the repair text."""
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


def evenly_spaced(depth: int, count: int) -> Layers:
    """The layers that are kept end with the last."""
    kept = {round(depth * (at + 1) / (depth - count)) for at in range(depth - count)}
    return tuple(layer for layer in range(1, depth + 1) if layer not in kept)


def best(
    loss_without: Callable[[Layers], float],
    proposed: Mapping[str, Layers],
    previous: Layers,
    costs: Floats,
) -> tuple[str, Layers]:
    """Find which layers to drop, one more than `previous`. Also names the method that found them.

    Every set is tried where there are few. Otherwise the best proposal trades a dropped layer for a
    kept one, until a few trades in a row gain nothing. `costs` are each layer's, dropped alone.
    """
    layers, count = range(1, len(costs) + 1), len(previous) + 1
    if comb(len(layers), count) <= FEW_SETS:
        return "exhaustive", min(combinations(layers, count), key=loss_without)
    cheapest = sorted(set(layers) - set(previous), key=lambda layer: costs[layer - 1])
    methods = {tuple(sorted((*previous, layer))): "extended" for layer in cheapest[:_EXTENSIONS]}
    methods |= {own: method for method, own in reversed(list(proposed.items()))}
    leaders = [found := min(methods, key=loss_without)]
    while len(leaders) <= SWAPS and leaders.count(found) <= MISSES:
        trades = sorted(product(found, set(layers) - set(found)), key=partial(_promise, costs))
        swapped = (tuple(sorted({*found} ^ {*trade})) for trade in trades)
        if untried := next((own for own in swapped if own not in methods), None):
            methods[untried] = "swaps"
        leaders.append(found := min(methods, key=loss_without))
    return methods[found], found


def _promise(costs: Floats, trade: tuple[int, int]) -> tuple[bool, float]:
    """Neighbours trade first, since each stands in for the other best; then by the saving."""
    dropped, kept = trade
    return abs(dropped - kept) > 1, costs[kept - 1] - costs[dropped - 1]


def count_tries(depth: int, most: int) -> int:
    """About how many sets `best` tries, for every number dropped."""
    every = (comb(depth, count) for count in range(1, most + 1))
    return sum(sets if sets <= FEW_SETS else 3 + _EXTENSIONS + MISSES for sets in every)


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
