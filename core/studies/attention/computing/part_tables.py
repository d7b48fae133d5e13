"""The stored tables of the parts: each word's counts and test, and its partners."""

from typing import Any

import numpy as np
import pandas as pd

from ....arrays import Arrays, Floats, Integers
from ....inputs.corpora.corpus import Corpus
from ....measures.partitions import Partition
from ....measures.rank_sum import rank_sums
from ....progress import Progress
from ....store.stored import Parts
from ..counts import counting
from ..counts.division import Division
from ..counts.parts import COUNTS_FILE, NAMES_FILE, WORDS_FILE, partners_file
from ..counts.scope import Scope
from ..counts.text import Text

SPECIFIC_WORDS = 5000
"""Specificities are kept for so many of the commonest words, and for all the compared ones."""


def part_tables(
    corpus: Corpus, scope: Scope, span: int, attention: Floats | None, progress: Progress
) -> Parts:
    """`attention` is each unit's, as (units, query word, key word)."""
    if (division := scope.division) is None:
        return {}
    text, members = Text.of(corpus, len(corpus.types) + 1), division.members
    words = np.union1d(np.arange(min(SPECIFIC_WORDS, len(corpus.types))), scope.words)
    counts = np.empty((len(members), len(words)), np.int32)
    pairs = np.empty((len(members), len(scope.words), len(scope.words)), np.float32)
    sizes = np.empty(len(members), np.int64)
    for unit, documents in enumerate(members):
        progress("Counting in each sub-corpus", unit, len(members))
        own = text.documents(documents)
        sizes[unit] = len(own.ids)
        counts[unit] = np.bincount(own.slots(words), minlength=len(words) + 1)[1:]
        pairs[unit] = counting.left_counts(own, scope.words, [span])[0]
    progress("Testing across documents", 0, 0)
    names = {"part": division.names, "documents": np.bincount(division.unit_parts[division.units])}
    listed = pd.DataFrame({"word": [corpus.types[word] for word in words]})
    tags = [corpus.tags[word] for word in words] if corpus.tags else []
    listed["selected"] = scope.selection.keeps(listed["word"].tolist(), tags)
    tables: Parts = {
        NAMES_FILE: pd.DataFrame(names),
        WORDS_FILE: listed.assign(tag=tags) if tags else listed,
        COUNTS_FILE: {
            "counts": counts,
            "sizes": sizes,
            "parts": division.unit_parts,
            "shuffled": np.array(len(division.partition.parts)),
            **_tests(text, words, division),
        },
        partners_file("count"): _partners(division, pairs, np.int32),
    }
    if attention is not None:
        tables[partners_file("attention")] = _partners(division, attention, np.float32)
    return tables


def _tests(text: Text, words: Integers, division: Division) -> Arrays:
    """Count the texts that hold each word, and test its relative frequency across them."""
    from scipy.sparse import coo_array

    rows = np.repeat(division.texts.astype(np.int32), np.diff(text.bounds))
    parts, part_count = division.text_parts, len(division.names)
    places = (rows, text.slots(words))
    counts = coo_array((np.ones(len(rows), np.int32), places), (len(parts), len(words) + 1)).tocsr()
    sizes: Integers = counts.sum(axis=1)
    counts = counts[:, 1:]
    held = counts.tocoo()
    cells = parts[held.row] * len(words) + held.col
    tested = np.flatnonzero(~division.is_shared)
    rates: Any = coo_array(counts[tested], dtype=np.float64)  # SciPy's stubs lose the dtype.
    rates.data /= sizes[tested][rates.row]
    found = rank_sums(rates, parts[tested], part_count)
    return {
        "holders": np.bincount(cells, minlength=found.p.size).reshape(found.p.shape),
        "documents": np.bincount(parts),
        "was_tested": np.array(True),
        "p": found.p,
        "q": found.q,
        "direction": found.direction,
    }


def _partners(division: Division, directed: Floats, stored_type: type) -> Arrays:
    """Add the two directions, in place. Each table is stored as its upper triangle."""
    for table in directed:
        table += table.T
        np.fill_diagonal(table, 0)
    shuffled, shared = np.split(directed, [len(division.partition.parts)])
    found = division.partition.partner_differences(shuffled)
    above = ~np.tri(directed.shape[1], dtype=bool)
    return {
        "totals": Partition(division.unit_parts).totals(directed)[:, above].astype(stored_type),
        "shared": shared[:, above].astype(stored_type),
        "squares": found.squares.astype(np.float32),
        "ratios": found.ratios,
        "p": found.p,
    }
