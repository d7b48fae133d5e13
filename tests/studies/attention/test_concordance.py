from itertools import combinations, pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core import analyse_attention
from core.inputs.corpus import Corpus
from core.studies import concordance
from tests.support.corpora import SMALL_MODEL


@given(
    st.lists(st.lists(st.integers(0, 2), min_size=1), min_size=1),
    st.sampled_from(["a", "b", "*"]),
    st.integers(1, 6),
)
def test_the_pairs_are_those_of_a_plain_loop(documents, partner, window):
    tokens, bounds = np.concatenate(documents), np.cumsum([0, *map(len, documents)])
    corpus = Corpus("", list("abc"), tokens, bounds, [""] * len(documents))
    here = np.flatnonzero(tokens == 0)
    there = np.flatnonzero([partner in ("*", "abc"[token]) for token in tokens])
    expected = [
        [one, two]
        for start, end in pairwise(bounds)
        for one, two in combinations(range(start, end), 2)
        if two - one <= window
        and ((one in here and two in there) or (two in here and one in there))
    ]
    assert concordance.occurrences(corpus, here, there, window).tolist() == expected


def test_a_concordance_has_a_line_for_each_count(corpus):
    result = analyse_attention(corpus, **SMALL_MODEL, blocks=2)
    assert result.heads[-1] == "Layer 2, head 2"
    text, counts = result.corpus(), result.cooccurrence(10)
    for word, partner in (("red", "fox"), ("the", "the"), ("noir", "the")):
        found = concordance.occurrences(
            text, *(concordance.positions_of(text, one) for one in (word, partner)), 10
        )
        assert len(found) == counts.loc[word, partner]
        lines = concordance.lines(text, concordance.evenly_spread(found, 5))
        assert all({a, b} == {word, partner} for a, b in lines[["first", "second"]].to_numpy())
