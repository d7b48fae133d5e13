"""The choices that a screen has made of an Attention result, for its figures and its methods."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ...inputs.corpora.vocabulary import Selection
from . import part_views
from .counts.parts import StoredParts
from .result import AttentionResult, Words


@dataclass(frozen=True)
class WordChoice:
    """So many of the most frequent words, of those that the selection keeps."""

    count: int
    punctuation: bool
    selection: Selection

    def __str__(self) -> str:
        """For a caption."""
        kept = f"Only {self.selection} are shown. " if self.selection else ""
        without = (
            f"Left out: {', '.join(self.selection.without)}. " if self.selection.without else ""
        )
        return f"{kept}{without}{'' if self.punctuation else 'Punctuation is left out.'}".strip()

    def of(self, result: AttentionResult) -> Words:
        return result.most_frequent(self.count, self.punctuation, self.selection)

    def in_parts(self, parts: StoredParts) -> Words:
        """All such words that have a specificity, by their places in `parts.words`."""
        return part_views.kept_words(parts, self.punctuation, self.selection)


@dataclass(frozen=True)
class Shown:
    """What one screen shows. `words` are those chosen, and `excluded` those then taken off a map.

    `head` counts from 0, and is None for the mean of all.
    """

    screen: Literal["map", "frequency", "pairs", "heads", "parts", "parts-map", "parts-partners"]
    choice: WordChoice
    words: Sequence[int]
    window: int = 0
    head: int | None = None
    excluded: Sequence[str] = ()
    measure: str = "pearson"
    directed: bool = False
    least_count: int = 1
