from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import analyse_attention
from core.inputs.corpora.search import find, of_type
from core.inputs.corpora.sentences import contexts
from core.studies import concordance
from tests.support.corpora import SMALL_MODEL, corpus_of


@given(
    st.lists(st.lists(st.integers(0, 2), min_size=1), min_size=1),
    st.sampled_from(["a", "b", "*"]),
    st.integers(1, 6),
)
def test_the_pairs_are_those_of_a_plain_loop(documents, partner, window):
    tokens, bounds = np.concatenate(documents), np.cumsum([0, *map(len, documents)])
    corpus = corpus_of(*(" ".join("abc"[token] for token in own) for own in documents))
    here = np.flatnonzero(tokens == 0)
    there = np.flatnonzero([partner in ("*", "abc"[token]) for token in tokens])
    expected = [
        [one, one, two, two]
        for start, end in pairwise(bounds)
        for one, two in combinations(range(start, end), 2)
        if two - one <= window
        and ((one in here and two in there) or (two in here and one in there))
    ]
    hits = (np.stack([own, own], axis=1) for own in (here, there))
    assert concordance.occurrences(corpus, *hits, window).tolist() == expected


def test_a_line_is_a_slice_of_the_text_and_a_phrase_is_near_from_its_edge():
    text = "if  x:\n\treturn “don't”, (said the high school)"
    corpus = corpus_of("Before", text, "After")
    pair = (find(corpus, query) for query in ("high school", "don't"))
    (line,) = concordance.lines(corpus, concordance.occurrences(corpus, *pair, 6)).itertuples()
    assert (line.first, line.second, "".join(line[1:6])) == ("don't", "high school", text)
    pair = (find(corpus, query) for query in ("high school", "don't"))
    assert not len(concordance.occurrences(corpus, *pair, 5))


@pytest.mark.parametrize(("order", "expected"), [("left", [3, 2, 0, 1]), ("right", [1, 0, 3, 2])])
def test_lines_sort_by_the_nearest_words_whatever_their_case_and_punctuation(order, expected):
    texts = ["zoo Bad, x apple pie", "ant éclair x", "ant bad x, Zebra", "x apple tart"]
    corpus = corpus_of(*texts)
    hits = find(corpus, "x")
    found = concordance.in_order(corpus, concordance.occurrences(corpus, hits, None, 0), order)
    assert corpus.document_at(found[:, 0]).tolist() == expected
    assert concordance.contexts_in_order(contexts(corpus, hits), order).index.tolist() == expected


def test_a_concordance_has_a_line_for_each_count(corpus):
    result = analyse_attention(corpus, **SMALL_MODEL, blocks=2)
    assert result.heads[-1] == "Layer 2, head 2"
    text, counts = result.corpus(), result.cooccurrence(10)
    for word, partner in (("red", "fox"), ("the", "the"), ("noir", "the")):
        found = concordance.occurrences(text, *(of_type(text, one) for one in (word, partner)), 10)
        assert len(found) == counts.loc[word, partner]
        lines = concordance.lines(text, concordance.evenly_spread(found, 5))
        assert all({a, b} == {word, partner} for a, b in lines[["first", "second"]].to_numpy())
