"""The lines in which words occur, each a slice of the corpus's text."""

from itertools import pairwise

import numpy as np
import pandas as pd

from ..arrays import Integers
from ..inputs.corpora.corpus import Corpus
from ..inputs.text.tokens import is_punctuation, tokenise, without_accents
from ..tabular import beside

_MARGIN = 9
_SORTED_BY = 3  # Words, on one side.
ORDERS = {"corpus": "Corpus order", "left": "Words before", "right": "Words after"}
COLUMNS = ["before", "first", "between", "second", "after"]


def occurrences(corpus: Corpus, here: Integers, there: Integers | None, window: int) -> Integers:
    """Pair the hits `here` with those `there` within the window, in the corpus's order.

    A row has the earlier hit's first and last position, then the later's. With no `there`, each
    hit is paired with itself.
    """
    if there is None:
        return np.hstack([here, here])
    rarer, commoner = sorted((here, there), key=len)
    document = corpus.document_at(rarer[:, 0])
    lowest = np.maximum(rarer[:, 0] - window, corpus.bounds[document])
    highest = np.minimum(rarer[:, 1] + window + 1, corpus.bounds[document + 1])
    starts, stops = commoner[:, 1].searchsorted(lowest), commoner[:, 0].searchsorted(highest)
    # Each hit of the rarer word is paired with `commoner[start:stop]`.
    counts = stops - starts
    one = np.repeat(rarer, counts, axis=0)
    other = commoner[np.repeat(stops - counts.cumsum(), counts) + np.arange(counts.sum())]
    pairs = np.where(one[:, :1] < other[:, :1], np.hstack([one, other]), np.hstack([other, one]))
    pairs = pairs[pairs[:, 1] < pairs[:, 2]]
    # A pair as one number, which is far quicker to sort than a row.
    return pairs[np.unique(pairs[:, 0] * len(corpus.tokens) + pairs[:, 2], return_index=True)[1]]


def evenly_spread(found: Integers, most: int) -> Integers:
    return found[np.linspace(0, len(found), min(most, len(found)), endpoint=False).astype(int)]


def in_order(corpus: Corpus, found: Integers, order: str) -> Integers:
    """Sort `occurrences` in one of the `ORDERS`: alphabetically, the nearest word first.

    Case, accents and punctuation are ignored.
    """
    if order == "corpus":
        return found
    steps = np.arange(1, 2 * _SORTED_BY + 1)
    near = found[:, :1] - steps if order == "left" else found[:, 3:] + steps
    document = corpus.document_at(found[:, :1])
    is_inside = (near >= corpus.bounds[document]) & (near < corpus.bounds[document + 1])
    tokens = corpus.tokens.take(near, mode="clip")
    used = np.flatnonzero(np.bincount(tokens.ravel()))
    ranks = np.zeros(len(corpus.types), np.int32)
    words = ["", *(_to_sort_by(corpus.types[number]) for number in used)]
    ranks[used] = pd.factorize(pd.Series(words), sort=True)[0][1:]
    keys = ranks[tokens] * is_inside
    keys = np.take_along_axis(keys, np.argsort(keys == 0, axis=1, kind="stable"), axis=1)
    return found[np.lexsort(keys[:, _SORTED_BY - 1 :: -1].T)]


def contexts_in_order(uses: pd.DataFrame, order: str) -> pd.DataFrame:
    """The same for a table that has each word's `context`, `start` and `end`."""
    if order not in ("left", "right"):
        return uses
    sides = (
        tokenise(context[:start])[::-1] if order == "left" else tokenise(context[end:])
        for context, start, end in uses[["context", "start", "end"]].to_numpy()
    )
    keys = [list(filter(None, map(_to_sort_by, side)))[:_SORTED_BY] for side in sides]
    return uses.iloc[sorted(range(len(uses)), key=keys.__getitem__)]


def _to_sort_by(token: str) -> str:
    return "" if is_punctuation(token) else without_accents(token)


def sources(corpus: Corpus, positions: Integers) -> pd.DataFrame:
    """The `document` of each position, and that document's variables."""
    numbers = corpus.document_at(positions).tolist()
    names = pd.DataFrame({"document": [corpus.documents[n] for n in numbers]}, dtype=str)
    variables = {name: [values[n] for n in numbers] for name, values in corpus.metadata.items()}
    return beside(names, pd.DataFrame(variables, dtype=str))


def lines(corpus: Corpus, found: Integers, margin: int = _MARGIN) -> pd.DataFrame:
    """Cut a concordance line for each of the `occurrences`: the `COLUMNS`, then its source."""
    document = corpus.document_at(found[:, 0])
    opening = np.maximum(corpus.bounds[document], found[:, 0] - margin)
    closing = np.minimum(corpus.bounds[document + 1] - 1, found[:, 3] + margin)
    starts, ends = corpus.starts, corpus.ends
    cuts = [starts[opening], starts[found[:, 0]], ends[found[:, 1]], starts[found[:, 2]]]
    ordered = np.maximum.accumulate([*cuts, ends[found[:, 3]], ends[closing]]).T.tolist()
    rows = [[corpus.text[start:end] for start, end in pairwise(own)] for own in ordered]
    return beside(pd.DataFrame(rows, columns=COLUMNS), sources(corpus, found[:, 0]))
