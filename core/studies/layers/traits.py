"""The traits of items, other than their labels, that a layer's clusters may follow."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd

from ...inputs.items.item_set import Item

_OF_WORDS = {"split": "subword split", "capital": "capital letter", "position": "position"}
TRAITS = {
    "word": _OF_WORDS,
    "token": _OF_WORDS,
    "text": {"length": "length", "capital": "capital letter"},
}
"""For each unit: its traits' columns in the table of items, and their names on a screen."""
PHRASES = {
    "split": "subword splitting",
    "capital": "capitalisation",
    "position": "position in the sentence",
    "length": "length",
}
"""Each trait as a sentence names it."""
POSITIONS = ("first word", "early", "middle", "late")
_LENGTHS = 4


def with_traits(items: Sequence[Item], split: np.ndarray, unit: str) -> pd.DataFrame:
    """Make the table of items. A text's `length` is its quartile, from 1 for the shortest."""
    table = pd.DataFrame([asdict(item) for item in items])
    capital = [item.context[item.start].isupper() for item in items]
    if unit == "text":
        length = (table["end"].rank(method="min") - 1) * _LENGTHS // len(table) + 1
        return table.assign(length=length.astype(int), capital=capital)
    positions = [_position(item) for item in items]
    return table.assign(split=split, capital=capital, position=positions)


def nuisances(items: pd.DataFrame, unit: str) -> list[pd.Series]:
    """Mark the items whose vectors differ for a technical reason."""
    return [] if unit == "text" else [items["split"], items["position"] == POSITIONS[0]]


def _position(word: Item) -> str:
    """Whether a word opens its sentence, or else which third of it the word is in."""
    before, after = word.context[: word.start], word.context[word.end :]
    if not any(character.isalnum() for character in before):
        return POSITIONS[0]
    return POSITIONS[1 + min(2, 3 * len(before) // (len(before) + len(after)))]
