"""The sentence around a word of a corpus, as a slice of its text."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from ...arrays import Integers
from .corpus import Corpus

_REACH = 100
"""A sentence is cut to so many tokens on either side of the word."""
_ONLY_HASHTAGS = re.compile(r"(#\w+[^\w#]*)+")  # They belong to the sentence before them.


def _by_library(corpus: Corpus, low: int, high: int) -> Integers:
    """The positions that open a sentence, from `low` up to `high`.

    Only the text near a word is split, since the library's time grows with the square of its input.
    """
    from sentencex import get_sentence_boundaries

    found = get_sentence_boundaries(corpus.language or "en", corpus.written(low, high - 1))
    starts = corpus.starts[low:high] - corpus.starts[low]
    opened = (one["start_index"] for one in found if not _ONLY_HASHTAGS.fullmatch(one["text"]))
    return low + starts.searchsorted(list(opened))


def _line_openings(corpus: Corpus, low: int, high: int) -> Integers:
    gaps = (
        (at, corpus.text[corpus.ends[one] : corpus.starts[at]])
        for one, at in pairwise(range(low, high))
    )
    return np.array([at for at, gap in gaps if "\n" in gap], int)


def _around(cuts: Integers, first: int, last: int, low: int, high: int) -> tuple[int, int]:
    return int(cuts[cuts <= first].max(initial=low)), int(cuts[cuts > last].min(initial=high))


def _sentence(corpus: Corpus, first: int, last: int, document: int) -> tuple[int, int]:
    """The sentence's first position, and the one after its last."""
    start, end = corpus.bounds[document : document + 2]
    low, high = max(start, first - _REACH), min(end, last + 1 + _REACH)
    marked = corpus.sentences[slice(*corpus.sentences.searchsorted([start, end]))]
    if len(marked):
        return _around(marked[slice(*marked.searchsorted([low, high]))], first, last, low, high)
    opening, closing = _around(_by_library(corpus, low, high), first, last, low, high)
    if opening == low > start or closing == high < end:
        # Text with no full stops, such as a list or source code, is read a line at a time.
        return _around(_line_openings(corpus, opening, closing), first, last, opening, closing)
    return opening, closing


def contexts(corpus: Corpus, spans: Integers) -> pd.DataFrame:
    """For each first and last position, its sentence as a `context`, with its `start` and `end`.

    Sentences are the format's own where it marks them, and otherwise those of sentencex.
    """
    rows = []
    for (first, last), document in zip(
        spans.tolist(), corpus.document_at(spans[:, 0]), strict=True
    ):
        opening, closing = _sentence(corpus, first, last, document)
        start, end = (
            corpus.starts[first] - corpus.starts[opening],
            corpus.ends[last] - corpus.starts[opening],
        )
        rows.append((corpus.written(opening, closing - 1), int(start), int(end)))
    return pd.DataFrame(rows, columns=["context", "start", "end"])
