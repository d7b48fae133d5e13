"""Grouping sentences of similar length into batches, to keep padding low."""

import numpy as np

from ..arrays import Integers


def by_tokens(lengths: Integers, budget: int) -> list[Integers]:
    """Split the sentences' indices into batches of at most `budget` tokens, padding included.

    The shortest sentences come first. A sentence longer than the budget is a batch of its own.
    """
    order, cuts = np.argsort(lengths, kind="stable"), [0]
    for at, length in enumerate(lengths[order].tolist()):
        if at > cuts[-1] and (at + 1 - cuts[-1]) * length > budget:
            cuts.append(at)
    return np.split(order, cuts[1:])


def equal_shares(lengths: Integers, count: int) -> list[Integers]:
    """Split the sentences' indices, by length, into at most `count` shares of as many tokens."""
    order = np.argsort(lengths, kind="stable")
    middles = np.cumsum(lengths[order]) - lengths[order] / 2
    shares = middles * count // lengths.sum()
    return [order[shares == share] for share in np.unique(shares)]
