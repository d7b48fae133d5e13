"""Batches of sentences of like length, in an order that depends on the data alone."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from ..arrays import Integers


def by_length(lengths: Integers, size: int) -> list[Integers]:
    order = np.argsort(lengths, kind="stable")
    return [order[first : first + size] for first in range(0, len(order), size)]


def by_tokens(lengths: Integers, budget: int) -> list[Integers]:
    """As many sentences as fit the budget once padded, and at least one."""
    order, cuts = np.argsort(lengths, kind="stable"), [0]
    for at, length in enumerate(lengths[order].tolist()):
        if at > cuts[-1] and (at + 1 - cuts[-1]) * length > budget:
            cuts.append(at)
    return np.split(order, cuts[1:])


def training_batches(
    sources: Integers, targets: Integers, size: int, step: int
) -> Iterator[Integers]:
    """From batch number `step` on, for ever. `sources` and `targets` are the sentences' lengths."""
    first_epoch, skip = divmod(step, -(-len(sources) // size))
    for epoch in count(first_epoch):
        generator = np.random.default_rng(epoch)
        shuffled = generator.permutation(len(sources))
        # Lengths go in steps of two, so that a batch meets other sentences each epoch.
        keys = (targets[shuffled] // 2) * 1000 + sources[shuffled] // 2
        batches = by_length(keys, size)
        for at in generator.permutation(len(batches))[skip:]:
            yield shuffled[batches[at]]
        skip = 0
