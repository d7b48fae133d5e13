"""Dividing a corpus's documents into parts, by the values of a variable."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .... import memory
from ....arrays import Integers
from ....errors import LayerscopeError
from ....inputs.corpora.corpus import Corpus
from ....inputs.reading.files import natural_order
from ....measures.partitions import Partition
from ....wording import counted

MAX_PARTS, MAX_UNITS = 100, 300
DOCUMENT, NO_VALUE = "document", "(none)"
_BYTES_PER_CELL = 16  # Each unit's tables of attention and of counts, and the parts' sums of them.


@dataclass(frozen=True)
class Division:
    """The parts' `names`, and the units that the baseline shuffles between them.

    A text is a document with all its copies in one part. It is shared if another part has a copy
    too. It then says nothing of either part, so it is counted, but is in no shuffle or test.

    A unit is one text or, in a corpus of very many, a few from one part. The `partition` has the
    first units, and each later one is a part's shared texts. `texts` and `units` give each
    document's, with the documents in the corpus's content order.
    """

    names: list[str]
    texts: Integers
    text_parts: Integers
    is_shared: np.ndarray
    units: Integers
    unit_parts: Integers
    partition: Partition
    notes: list[str]

    @property
    def members(self) -> list[Integers]:
        """Each unit's documents."""
        return [np.flatnonzero(self.units == unit) for unit in range(len(self.unit_parts))]


def values_of(corpus: Corpus, variable: str) -> list[str]:
    """Each document's value of a variable. Every corpus has the variable "document"."""
    known = {DOCUMENT: corpus.documents} | corpus.metadata
    if variable not in known:
        usable = ", ".join(usable_variables(corpus))
        advice = f"Choose from: {usable}." if usable else "Give several files, or a folder."
        raise LayerscopeError(
            f'{corpus.name} has no variable "{variable}". {advice} A table of file names can add '
            "others.",
            variables="TABLE",
        )
    return [value or NO_VALUE for value in known[variable]]


def usable_variables(corpus: Corpus) -> list[str]:
    """The variables that give a number of parts that can be compared, the fewest parts first."""
    sizes = {name: len(set(values_of(corpus, name))) for name in [*corpus.metadata, DOCUMENT]}
    usable = sorted((name for name in sizes if 1 < sizes[name] <= MAX_PARTS), key=sizes.__getitem__)
    return list(dict.fromkeys([*usable, *corpus.varying]))


def divide(corpus: Corpus, variable: str, words: int) -> Division:
    """Also check that the tables of so many words will fit in memory."""
    values = values_of(corpus, variable)
    names = sorted(set(values), key=lambda name: (name == NO_VALUE, natural_order(name), name))
    if not 1 < len(names) <= MAX_PARTS:
        others = ", ".join(usable_variables(corpus))
        raise LayerscopeError(
            f'The variable "{variable}" has {len(names):,} value{"s" * (len(names) > 1)} in '
            f"{corpus.name}, and from 2 to {MAX_PARTS} sub-corpora can be compared. "
            + (
                f"Choose from: {others}." if others else "Group its files in a table of file names."
            ),
            **{"by": "VARIABLE"} if others else {"variables": "TABLE"},
        )
    numbers = {name: number for number, name in enumerate(names)}
    parts = np.array([numbers[values[document]] for document in corpus.order])
    texts, pairs = pd.factorize(corpus.groups[corpus.order] * len(names) + parts)
    groups, text_parts = np.divmod(pairs, len(names))
    is_shared = np.bincount(groups)[groups] > 1
    size = math.ceil(np.count_nonzero(~is_shared) / MAX_UNITS)
    shuffled, shared = list[Integers](), list[Integers]()
    for part in range(len(names)):
        if len(own := np.flatnonzero((text_parts == part) & ~is_shared)):
            shuffled += np.array_split(own, math.ceil(len(own) / size))
        if len(own := np.flatnonzero((text_parts == part) & is_shared)):
            shared.append(own)
    units = np.empty(len(pairs), int)
    for unit, members in enumerate(shuffled + shared):
        units[members] = unit
    unit_parts = text_parts[[own[0] for own in shuffled + shared]]
    _require_fit(len(unit_parts), words)
    notes = []
    if missing := values.count(NO_VALUE):
        notes.append(f'Documents with no "{variable}" make the sub-corpus {NO_VALUE}: {missing:,}.')
    if copies := len(parts) - len(corpus.originals):
        notes.append(
            "Copies of a document count as one in every shuffle and test: "
            f"{len(parts):,} documents count as {len(parts) - copies:,}."
        )
    if is_shared.any():
        notes.append(
            "Copies in different sub-corpora are counted in each, but are left out of every "
            f"shuffle and test: {counted(int(is_shared[texts].sum()), 'document')}."
        )
    if size > 1:
        notes.append(f"The baseline shuffles groups of up to {size:,} documents of one sub-corpus.")
    partition = Partition(unit_parts[: len(shuffled)], len(names))
    return Division(names, texts, text_parts, is_shared, units[texts], unit_parts, partition, notes)


def _require_fit(units: int, words: int) -> None:
    limit = memory.for_tables()
    most = math.isqrt(limit // (2 * _BYTES_PER_CELL * units))
    advice = f"Compare {most} words or fewer."
    what = f"The tables of {words:,} words in each document"
    memory.require(what, _BYTES_PER_CELL * units * words**2, limit, advice, top=most)
