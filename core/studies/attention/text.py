"""A corpus as the model sees it: ids, windows, and the split into training and held-out text."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Integers
from ...errors import LayerscopeError
from ...inputs.corpora import Corpus

UNKNOWN = 0
"""The id of every word outside the vocabulary. Word n, from the most frequent, has id n + 1."""
_LEAST_WINDOWS, _LEAST_TYPES = 20, 5
_LONGEST_BLOCK = 1000


@dataclass(frozen=True)
class Windows:
    starts: Integers
    lengths: Integers

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: slice | np.ndarray) -> "Windows":
        return Windows(self.starts[chosen], self.lengths[chosen])


@dataclass(frozen=True)
class Text:
    """No window or pair of words crosses one of the `bounds`."""

    ids: Integers
    bounds: Integers

    @classmethod
    def of(cls, corpus: Corpus, vocabulary: int) -> "Text":
        ids = corpus.tokens + 1
        return cls(np.where(ids < vocabulary, ids, UNKNOWN), corpus.bounds)

    def window_lengths(self, size: int, stride: int = 1) -> Integers:
        """For each position, the length of the window that starts there, or 0."""
        sizes = np.diff(self.bounds)
        offset = np.arange(len(self.ids), dtype=np.int32)
        offset -= np.repeat(self.bounds[:-1].astype(np.int32), sizes)
        room = np.repeat(sizes.astype(np.int32), sizes) - offset
        # Windows that overlap stop where they no longer fit; those that tile go to the end.
        starts = (room >= size) | (offset == 0) if stride == 1 else offset % stride == 0
        return np.where(starts, np.minimum(room, size), 0)

    def windows(self, size: int, stride: int = 1, least: int = 1) -> Windows:
        lengths = self.window_lengths(size, stride)
        starts = np.flatnonzero(lengths >= least)
        return Windows(starts, lengths[starts])

    def gather(self, windows: Windows, size: int) -> tuple[Integers, np.ndarray]:
        """(windows, size) ids, and which of them are inside their window."""
        inside = np.arange(size) < windows.lengths[:, None]
        ids = self.ids.take(windows.starts[:, None] + np.arange(size), mode="clip")
        return np.where(inside, ids, UNKNOWN).astype(np.int64), inside

    def select(self, chosen: np.ndarray) -> "Text":
        """The chosen positions, with a new bound wherever something is cut out."""
        opens = np.concatenate([[True], ~chosen[:-1]])
        opens[self.bounds[:-1]] = True
        return Text(self.ids[chosen], np.append(np.flatnonzero(opens[chosen]), chosen.sum()))

    def every(self, period: int, block: int) -> np.ndarray:
        """Marks the middle one of every `period` blocks."""
        return np.arange(len(self.ids), dtype=np.int32) // block % period == period // 2

    def sample(self, most: int) -> "Text":
        """Evenly spaced blocks, about `most` tokens in all at the most."""
        period = -(-len(self.ids) // most)
        return self if period == 1 else self.select(self.every(period, _LONGEST_BLOCK))


@dataclass(frozen=True)
class Split:
    """A window here holds the model's input and one more token. `scored` are of `held_out`."""

    training: Text
    examples: Windows
    held_out: Text
    scored: Windows
    repeats_training: bool

    @property
    def notes(self) -> list[str]:
        note = (
            "Nearly all the held-out text also occurs, word for word, in the training text. So its "
            "scores may show memory, not learning."
        )
        return [note] * self.repeats_training


def require_enough(corpus: Corpus, window: int) -> None:
    least = _LEAST_WINDOWS * (window + 1)
    if len(corpus.tokens) < least or len(corpus.types) < _LEAST_TYPES:
        raise LayerscopeError(
            f"{corpus.name} is too small: it has {len(corpus.tokens):,} tokens, "
            f"{len(corpus.types):,} of them different. Training needs at least {least:,} tokens "
            f"and {_LEAST_TYPES} different ones, and a telling result 100,000 or more. Add text."
        )
    if len(corpus.tokens) < 3 * len(corpus.documents):
        raise LayerscopeError(
            f"{corpus.name} has too few words in each document: {len(corpus.tokens):,} tokens in "
            f"{len(corpus.documents):,} documents. Each needs three or more; join the short ones."
        )


def split(text: Text, window: int) -> Split:
    """Every tenth block is held out, less any window that the training text has word for word."""
    held = text.every(10, max(window + 1, min(_LONGEST_BLOCK, len(text.ids) // 100)))
    training, held_out = text.select(~held), text.select(held)
    examples = training.windows(window + 1, least=2)
    tiles = held_out.windows(window + 1, stride=window, least=2)
    seen = np.isin(_hashes(held_out, tiles), _hashes(training, examples))
    # A text made of repeats would leave too little to score.
    repeats = bool(seen.sum() > 0.9 * len(seen))
    return Split(training, examples, held_out, tiles if repeats else tiles[~seen], repeats)


def _hashes(text: Text, windows: Windows) -> np.ndarray:
    hashes = np.zeros(len(windows), np.uint64)
    for at in range(int(windows.lengths.max(initial=0))):
        ids = text.ids.take(windows.starts + at, mode="clip").astype(np.uint64) + 1
        hashes = np.where(at < windows.lengths, (hashes + ids) * 0x9E3779B97F4A7C15, hashes)
    return hashes
