"""The sampling that all rules share: which words and sentences qualify, and a seeded shuffle."""

import re
from collections.abc import Iterable

from ....hashing import digest
from ...items.item_set import Item

PLAIN_WORD = re.compile(r"(?<![\w'./@-])[A-Za-z]{3,}(?![\w'/@-]|\.\w)")
"""Three letters or more, and not part of a compound, a contraction or an address."""


def has_usable_length(sentence: str) -> bool:
    return 6 <= len(sentence.split()) <= 40


def shuffle_key(seed: int, *identity: object) -> str:
    """Return a sort key that shuffles. It is a hash, so the order is the same on every platform."""
    return digest(seed, *identity)


def shuffled(candidates: Iterable[Item], seed: int) -> list[Item]:
    return sorted(candidates, key=lambda w: shuffle_key(seed, w.label, w.source, w.start))
