"""Finding words in a corpus, and the lines in which they occur, as the text writes them."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

import numpy as np
import pandas as pd

from ..arrays import Integers
from ..inputs.corpus import Corpus
from ..inputs.tokens import (
    SENTENCE_ENDS,
    is_punctuation,
    normalise,
    spaced,
    without_accents,
    written,
)
from ..tabular import beside

_MARGIN, _SENTENCE_REACH = 9, 40
COLUMNS = ["before", "first", "between", "second", "after"]


def search(types: Sequence[str], query: str) -> list[int]:
    """Find the types that a query names, in any case. * stands for any letters.

    Accents count only if some type has them as they are typed.
    """
    wanted = normalise(query).strip().lower()
    for plain in (str.lower, without_accents):
        pattern = plain(wanted)
        if "*" in pattern and not is_punctuation(pattern):
            pattern = pattern.replace("[", "[[]").replace("?", "[?]")
            found = [at for at, word in enumerate(types) if fnmatchcase(plain(word), pattern)]
        else:
            found = [at for at, word in enumerate(types) if plain(word) == pattern]
        if found:
            break
    return found


def positions_of(corpus: Corpus, query: str, exactly: bool = False) -> Integers:
    """Where a query occurs: as a word of the corpus or, failing that, as a written form."""
    if exactly:
        is_known = query in corpus.types
        return np.flatnonzero(corpus.tokens == (corpus.types.index(query) if is_known else -1))
    if found := search(corpus.types, query):
        return np.flatnonzero(np.isin(corpus.tokens, found))
    forms = search(corpus.written.forms, query) if corpus.respelt and query.strip() else []
    return np.flatnonzero(np.isin(corpus.written.tokens, forms))


def occurrences(corpus: Corpus, here: Integers, there: Integers | None, window: int) -> Integers:
    """Pair the positions `here` with those `there` within the window, the earlier one first.

    With no `there`, each position is paired with itself. The positions must be in the corpus's
    order, and the pairs are too.
    """
    if there is None:
        return np.stack([here, here], axis=1)
    rarer, commoner = sorted((here, there), key=len)
    document, size = corpus.document_at(rarer), len(corpus.tokens)
    starts = commoner.searchsorted(np.maximum(rarer - window, corpus.bounds[document]))
    stops = commoner.searchsorted(np.minimum(rarer + window + 1, corpus.bounds[document + 1]))
    # Each position of the rarer word is paired with `commoner[start:stop]`.
    counts = stops - starts
    one = np.repeat(rarer, counts)
    other = commoner[np.repeat(stops - counts.cumsum(), counts) + np.arange(counts.sum())]
    # A pair as one number, which is far quicker to sort than a row.
    numbered = np.minimum(one, other) * size + np.maximum(one, other)
    return np.stack(np.divmod(np.unique(numbered[one != other]), size), axis=1)


def phrases(corpus: Corpus, query: str, exactly: bool = False) -> Integers:
    """The first and last position of each run of the query's words, within one document."""
    first, *others = query.split()
    starts = positions_of(corpus, first, exactly)
    for offset, word in enumerate(others, start=1):
        starts = starts[np.isin(starts + offset, positions_of(corpus, word, exactly))]
    ends = starts + len(others)
    return np.stack([starts, ends], axis=1)[corpus.document_at(starts) == corpus.document_at(ends)]


def evenly_spread(found: Integers, most: int) -> Integers:
    return found[np.linspace(0, len(found), min(most, len(found)), endpoint=False).astype(int)]


def spelt_at(corpus: Corpus, position: int) -> int:
    """The position whose spelling covers this one: for a part of a contraction, its first part."""
    text = corpus.written
    while position and not text.forms[text.tokens[position]]:
        position -= 1
    return position


def sources(corpus: Corpus, positions: Integers) -> pd.DataFrame:
    """The `document` of each position, and that document's variables."""
    numbers = corpus.document_at(positions).tolist()
    names = pd.DataFrame({"document": [corpus.documents[n] for n in numbers]}, dtype=str)
    variables = {name: [values[n] for n in numbers] for name, values in corpus.metadata.items()}
    return beside(names, pd.DataFrame(variables, dtype=str))


def lines(corpus: Corpus, found: Integers) -> pd.DataFrame:
    """Write a concordance line for each pair of `occurrences`: the `COLUMNS`, then its source."""
    rows, text = [], corpus.written
    for pair, document in zip(found.tolist(), corpus.document_at(found[:, 0]), strict=True):
        first, second = (spelt_at(corpus, position) for position in pair)
        start = max(corpus.bounds[document], first - _MARGIN)
        end = min(corpus.bounds[document + 1], second + 1 + _MARGIN)
        tokens = spaced([text.forms[token] for token in text.tokens[start:end]])
        one, two = first - start, second - start
        other = tokens[two] if two > one else ""
        between = "".join(tokens[one + 1 : two]) + (" " if other.startswith(" ") else "")
        parts = ("".join(tokens[:one]), tokens[one].strip(), between, other.strip())
        rows.append((*parts, "".join(tokens[two + 1 :])))
    return beside(pd.DataFrame(rows, columns=COLUMNS), sources(corpus, found[:, 0]))


def sentences(corpus: Corpus, positions: Integers) -> pd.DataFrame:
    """Each position's sentence as a `context`, in which the word is from `start` to `end`.

    A long sentence is cut to 40 tokens on either side of the word.
    """
    rows, text = [], corpus.written
    for position, document in zip(positions.tolist(), corpus.document_at(positions), strict=True):
        at = spelt_at(corpus, position)
        first = max(corpus.bounds[document], at - _SENTENCE_REACH)
        last = min(corpus.bounds[document + 1], at + 1 + _SENTENCE_REACH)
        forms, own = [text.forms[token] for token in text.tokens[first:last]], at - first
        cuts = [n + 1 for n, form in enumerate(forms) if form in SENTENCE_ENDS]
        start = max((cut for cut in cuts if cut <= own), default=0)
        end = min((cut for cut in cuts if cut > own), default=len(forms))
        context, ends = written(forms[start:end])
        rows.append((context, ends[own - start] - len(forms[own]), ends[own - start]))
    return pd.DataFrame(rows, columns=["context", "start", "end"])
