"""Co-occurrence counts."""

from collections.abc import Sequence

import numpy as np

from ....arrays import Integers
from ..settings import WINDOWS
from .text import Text


def left_counts(text: Text, words: Integers, windows: Sequence[int] = WINDOWS) -> Integers:
    """Count co-occurrences: [w, a, b] is how often b is within `windows[w]` tokens before a."""
    side, ids = len(words) + 1, text.slots(words)
    document = np.repeat(np.arange(len(text.bounds) - 1, dtype=np.int32), np.diff(text.bounds))
    total = np.zeros(side * side, np.int64)
    matrices = []
    for distance in range(1, windows[-1] + 1):
        pairs = ids[distance:] * side + ids[:-distance]
        together = document[distance:] == document[:-distance]
        total += np.bincount(pairs[together], minlength=side * side)
        if distance in windows:
            matrices.append(total.reshape(side, side)[1:, 1:].copy())
    return np.array(matrices)


def both_sides(left: Integers) -> Integers:
    """Make the counts symmetric. The diagonal is not doubled: a pair of tokens counts once."""
    both = left + left.T
    np.fill_diagonal(both, left.diagonal())
    return both
