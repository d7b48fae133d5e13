"""Grouping sentences of similar length into batches, to keep padding low."""

import numpy as np

from ...arrays import Integers


def by_tokens(lengths: Integers, budget: int, pad: bool = True) -> list[Integers]:
    """Split the sentences' indices into batches of at most `budget` tokens, padding included.

    The shortest sentences come first. A sentence longer than the budget is a batch of its own.
    Without `pad`, all the sentences of a batch have the same length.
    """
    order, cuts = np.argsort(lengths, kind="stable"), [0]
    for at, length in enumerate(lengths[order].tolist()):
        is_full = at > cuts[-1] and (at + 1 - cuts[-1]) * length > budget
        if is_full or (not pad and length > lengths[order[cuts[-1]]]):
            cuts.append(at)
    return np.split(order, cuts[1:])
