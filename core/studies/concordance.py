"""The lines in which words occur, each a slice of the corpus's text."""

from itertools import pairwise

import numpy as np
import pandas as pd

from ..arrays import Integers
from ..inputs.corpus import Corpus
from ..tabular import beside

_MARGIN = 9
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


def sources(corpus: Corpus, positions: Integers) -> pd.DataFrame:
    """The `document` of each position, and that document's variables."""
    numbers = corpus.document_at(positions).tolist()
    names = pd.DataFrame({"document": [corpus.documents[n] for n in numbers]}, dtype=str)
    variables = {name: [values[n] for n in numbers] for name, values in corpus.metadata.items()}
    return beside(names, pd.DataFrame(variables, dtype=str))


def lines(corpus: Corpus, found: Integers) -> pd.DataFrame:
    """Cut a concordance line for each of the `occurrences`: the `COLUMNS`, then its source."""
    document = corpus.document_at(found[:, 0])
    opening = np.maximum(corpus.bounds[document], found[:, 0] - _MARGIN)
    closing = np.minimum(corpus.bounds[document + 1] - 1, found[:, 3] + _MARGIN)
    starts, ends = corpus.starts, corpus.ends
    cuts = [starts[opening], starts[found[:, 0]], ends[found[:, 1]], starts[found[:, 2]]]
    ordered = np.maximum.accumulate([*cuts, ends[found[:, 3]], ends[closing]]).T.tolist()
    rows = [[corpus.text[start:end] for start, end in pairwise(own)] for own in ordered]
    return beside(pd.DataFrame(rows, columns=COLUMNS), sources(corpus, found[:, 0]))
