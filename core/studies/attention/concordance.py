"""The passages in which a word, or a pair of words, occurs."""

import numpy as np
import pandas as pd

from ...arrays import Integers
from ...inputs.corpora import Corpus
from ...inputs.tokens import spaced

_MARGIN = 9
COLUMNS = ["before", "first", "between", "second", "after", "document"]


def occurrences(corpus: Corpus, word: int, partner: int | None, window: int) -> Integers:
    """Find each occurrence's earlier and later position. Without a partner, the two are equal."""
    here = np.flatnonzero(corpus.tokens == word)
    if partner is None:
        return np.stack([here, here], axis=1)
    document = np.searchsorted(corpus.bounds, here, side="right") - 1
    found = []
    for offset in (*range(1, window + 1), *(range(-window, 0) if partner != word else ())):
        there = here + offset
        inside = (there >= corpus.bounds[document]) & (there < corpus.bounds[document + 1])
        meets = inside & (corpus.tokens.take(there, mode="clip") == partner)
        found.append(np.sort([here[meets], there[meets]], axis=0).T)
    pairs = np.concatenate(found)
    return pairs[np.lexsort(pairs.T[::-1])]


def lines(corpus: Corpus, found: Integers, most: int) -> pd.DataFrame:
    """Write at most `most` concordance lines, spread evenly through the corpus."""
    rows = []
    for at in np.linspace(0, len(found), min(most, len(found)), endpoint=False).astype(int):
        first, second = found[at]
        document = int(np.searchsorted(corpus.bounds, first, side="right")) - 1
        start = max(corpus.bounds[document], first - _MARGIN)
        end = min(corpus.bounds[document + 1], second + 1 + _MARGIN)
        tokens = spaced([corpus.types[token] for token in corpus.tokens[start:end]])
        one, two = first - start, second - start
        other = tokens[two] if two > one else ""
        between = "".join(tokens[one + 1 : two]) + (" " if other.startswith(" ") else "")
        parts = ("".join(tokens[:one]), tokens[one].strip(), between, other.strip())
        rows.append((*parts, "".join(tokens[two + 1 :]), corpus.documents[document]))
    return pd.DataFrame(rows, columns=COLUMNS)
