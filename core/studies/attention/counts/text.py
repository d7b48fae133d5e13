"""A corpus as the model sees it: ids, windows, and the split into training and held-out text."""

import math
from dataclasses import dataclass

import numpy as np

from ....arrays import Integers
from ....errors import LayerscopeError
from ....inputs.corpora.corpus import Corpus

UNKNOWN = 0
"""The id of every word outside the vocabulary. The most frequent word has id 1, and so on."""
_MIN_WINDOWS, _MIN_TYPES = 20, 5
_MAX_BLOCK_TOKENS = 1000


def slot_table(words: Integers) -> Integers:
    """For each id, its place among these types, counted from 1. Any later id takes the last 0."""
    table = np.zeros(words.max() + 3, np.int32)
    table[words + 1] = np.arange(1, len(words) + 1)
    return table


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
    """Token ids, cut into documents at `bounds`. No window or word pair spans two documents."""

    ids: Integers
    bounds: Integers

    @classmethod
    def of(cls, corpus: Corpus, vocabulary: int) -> "Text":
        tokens, bounds = corpus.in_content_order()
        return cls(np.where(tokens + 1 < vocabulary, tokens + 1, UNKNOWN), bounds)

    def window_lengths(self, size: int, stride: int = 1) -> Integers:
        """For each position, the length of the window that starts there, or 0."""
        sizes = np.diff(self.bounds)
        offset = np.arange(len(self.ids), dtype=np.int32)
        offset -= np.repeat(self.bounds[:-1].astype(np.int32), sizes)
        room = np.repeat(sizes.astype(np.int32), sizes) - offset
        # With stride 1, only whole windows count, but a short document is one window. With a larger
        # stride, a document's last window may be short.
        starts = (room >= size) | (offset == 0) if stride == 1 else offset % stride == 0
        return np.where(starts, np.minimum(room, size), 0)

    def windows(self, size: int, stride: int = 1, least: int = 1) -> Windows:
        lengths = self.window_lengths(size, stride)
        starts = np.flatnonzero(lengths >= least)
        return Windows(starts, lengths[starts])

    def gather(self, windows: Windows, size: int) -> tuple[Integers, np.ndarray]:
        """Return the ids, padded to (windows, size), and a mask that is False at the padding."""
        inside = np.arange(size) < windows.lengths[:, None]
        ids = self.ids.take(windows.starts[:, None] + np.arange(size), mode="clip")
        return np.where(inside, ids, UNKNOWN).astype(np.int64), inside

    def select(self, chosen: np.ndarray) -> "Text":
        """Keep the chosen positions, starting a new document wherever something is cut out."""
        starts_document = np.concatenate([[True], ~chosen[:-1]])
        starts_document[self.bounds[:-1]] = True
        return Text(
            self.ids[chosen], np.append(np.flatnonzero(starts_document[chosen]), chosen.sum())
        )

    def documents(self, numbers: Integers) -> "Text":
        own = [self.ids[self.bounds[number] : self.bounds[number + 1]] for number in numbers]
        return Text(np.concatenate(own), np.cumsum([0, *map(len, own)]))

    def slots(self, words: Integers) -> Integers:
        """For each token, its word's place among `words`, counted from 1, or else 0."""
        return slot_table(words).take(self.ids, mode="clip")

    def block_mask(self, period: int, block: int) -> np.ndarray:
        """Return a mask of the middle block in every `period` blocks of `block` tokens."""
        return np.arange(len(self.ids), dtype=np.int32) // block % period == period // 2

    def sample(self, most: int) -> "Text":
        """Take evenly spaced blocks, up to about `most` tokens in all."""
        period = math.ceil(len(self.ids) / most)
        return self if period == 1 else self.select(self.block_mask(period, _MAX_BLOCK_TOKENS))


@dataclass(frozen=True)
class Split:
    """Training text with its windows (`examples`), and held-out text with its own (`scored`).

    Each window is one token longer than the model's input, to hold the last target.
    """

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
        return [note] if self.repeats_training else []


def require_enough(corpus: Corpus, window: int) -> None:
    least = _MIN_WINDOWS * (window + 1)
    if len(corpus.tokens) < least or len(corpus.types) < _MIN_TYPES:
        raise LayerscopeError(
            f"{corpus.name} is too small: it has {len(corpus.tokens):,} tokens, "
            f"{len(corpus.types):,} of them different. An analysis needs at least {least:,} tokens "
            f"and {_MIN_TYPES} different ones; a useful result needs 100,000 tokens. Add text."
        )
    if len(corpus.tokens) < 3 * len(corpus.documents):
        raise LayerscopeError(
            f"{corpus.name} has too few words in each document: {len(corpus.tokens):,} tokens in "
            f"{len(corpus.documents):,} documents. Each needs three or more; join the short ones."
        )


def split_corpus(corpus: Corpus, vocabulary: int, window: int) -> Split:
    """Split one document of each group of copies, so that no copy gives held-out text away."""
    places = np.flatnonzero(corpus.groups[corpus.order] == corpus.order)
    text = Text.of(corpus, vocabulary).documents(places)
    if len(text.ids) < (least := _MIN_WINDOWS * (window + 1)):
        raise LayerscopeError(
            f"{corpus.name} is too small: without its copies and near copies of documents, it has "
            f"{len(text.ids):,} tokens. Training needs at least {least:,}. Add different text."
        )
    return split(text, window)


def split(text: Text, window: int) -> Split:
    """Hold out every tenth block. Windows that also occur in the training text are not scored."""
    held = text.block_mask(10, max(window + 1, min(_MAX_BLOCK_TOKENS, len(text.ids) // 100)))
    training, held_out = text.select(~held), text.select(held)
    examples = training.windows(window + 1, least=2)
    tiles = held_out.windows(window + 1, stride=window, least=2)
    seen = np.isin(_hashes(held_out, tiles), _hashes(training, examples))
    # If nearly all of them do, too little would be left, so all are scored, with a note.
    repeats = bool(seen.sum() > 0.9 * len(seen))
    return Split(training, examples, held_out, tiles if repeats else tiles[~seen], repeats)


def _hashes(text: Text, windows: Windows) -> np.ndarray:
    hashes = np.zeros(len(windows), np.uint64)
    for at in range(int(windows.lengths.max(initial=0))):
        ids = text.ids.take(windows.starts + at, mode="clip").astype(np.uint64) + 1
        hashes = np.where(at < windows.lengths, (hashes + ids) * 0x9E3779B97F4A7C15, hashes)
    return hashes
