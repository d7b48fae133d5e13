"""The memory of a corpus of ten million tokens, and the time of a search in it."""

import resource
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from core import analyse_attention
from core.inputs.corpora.search import find
from core.studies import concordance

from .rows import Row, require, timed
from .scale import shuffled_plays

_COPIES = 10
_QUERIES = ("the", "love's", "ay, my lord", "lov*", "*ing", "my good *", "no such phrase")


def measure(device: str) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(shuffled_plays(_COPIES)):
            Path(folder, f"{number}.txt").write_text(text, "utf-8")
        corpus = analyse_attention(folder, counts_only=True).corpus()
    assert corpus

    def search(query: str) -> int:
        found = concordance.occurrences(corpus, find(corpus, query), None, 0)
        concordance.lines(corpus, concordance.in_order(corpus, found, "left")[:50])
        return len(found)

    counts, times = zip(*(timed(partial(search, query)) for query in _QUERIES), strict=True)
    check = require(all(counts[:-1]) and not counts[-1], f"up to {max(counts):,} hits")
    work = f"The slowest of {len(_QUERIES)} sorted searches in {len(corpus.tokens):,} tokens"
    took = f"{max(times):.2f} s (median {np.median(times):.2f})"
    yield Row(work, took, "", "", "1 s", max(times) < 1, check)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = peak / (2**30 if sys.platform == "darwin" else 2**20)
    work = "Peak memory to read, group, count, store, open and search it"
    yield Row(work, f"{gigabytes:.2f} GB", "", "", "2 GB", gigabytes < 2, "")
