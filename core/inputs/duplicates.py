"""Grouping texts that are copies of one another, so that each group counts as one."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Integers


def groups(texts: Iterable[str]) -> Integers:
    """For each text, the number of the first text of its group."""
    first: dict[str, int] = {}
    return np.array([first.setdefault(text, at) for at, text in enumerate(texts)], int)
