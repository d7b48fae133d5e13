"""The stored tables of the parts: each word's counts, and its partners with their baseline."""

import numpy as np
import pandas as pd

from ...arrays import Arrays, Floats
from ...inputs.corpus import Corpus
from ...measures.partitions import Partition
from ...progress import Progress
from ...store.stored import Parts
from . import counting
from .parts import COUNTS_FILE, NAMES_FILE, WORDS_FILE, partners_file
from .scope import Scope
from .text import Text

SPECIFIC_WORDS = 5000
"""Specificities are kept for so many of the commonest words, and for all the compared ones."""


def part_tables(
    corpus: Corpus, scope: Scope, span: int, attention: Floats | None, progress: Progress
) -> Parts:
    """`attention` is each unit's, as (units, query word, key word)."""
    if (division := scope.division) is None:
        return {}
    text, partition, members = (
        Text.of(corpus, len(corpus.types) + 1),
        division.partition,
        division.members,
    )
    words = np.union1d(np.arange(min(SPECIFIC_WORDS, len(corpus.types))), scope.words)
    counts = np.empty((len(members), len(words)), np.int32)
    pairs = np.empty((len(members), len(scope.words), len(scope.words)), np.float32)
    sizes = np.empty(len(members), np.int64)
    for unit, documents in enumerate(members):
        progress("Counting in each part", unit, len(members))
        own = text.documents(documents)
        sizes[unit] = len(own.ids)
        counts[unit] = np.bincount(own.slots(words), minlength=len(words) + 1)[1:]
        pairs[unit] = counting.left_counts(own, scope.words, [span])[0]
    progress("Shuffling the documents", 0, 0)
    names = {"part": division.names, "documents": np.bincount(partition.parts[division.units])}
    listed = pd.DataFrame({"word": [corpus.types[word] for word in words]})
    tables: Parts = {
        NAMES_FILE: pd.DataFrame(names),
        WORDS_FILE: listed.assign(tag=[corpus.tags[n] for n in words]) if corpus.tags else listed,
        COUNTS_FILE: {"counts": counts, "sizes": sizes, "parts": partition.parts},
        partners_file("count"): _partners(partition, pairs, np.int32),
    }
    if attention is not None:
        tables[partners_file("attention")] = _partners(partition, attention, np.float32)
    return tables


def _partners(partition: Partition, directed: Floats, stored_type: type) -> Arrays:
    """Add the two directions, in place. Each part's table is stored as its upper triangle."""
    for table in directed:
        table += table.T
        np.fill_diagonal(table, 0)
    found = partition.partner_differences(directed)
    above = ~np.tri(directed.shape[1], dtype=bool)
    return {
        "totals": partition.totals(directed)[:, above].astype(stored_type),
        "squares": found.squares.astype(np.float32),
        "ratios": found.ratios,
        "p": found.p,
    }
