"""Batches of sentences of like length, by a budget of tokens."""

import numpy as np

from ..arrays import Integers


def by_tokens(lengths: Integers, budget: int) -> list[Integers]:
    """From the shortest up: as many as fit the budget once padded, and at least one."""
    order, cuts = np.argsort(lengths, kind="stable"), [0]
    for at, length in enumerate(lengths[order].tolist()):
        if at > cuts[-1] and (at + 1 - cuts[-1]) * length > budget:
            cuts.append(at)
    return np.split(order, cuts[1:])
