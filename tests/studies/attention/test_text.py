from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import LayerscopeError
from core.inputs.corpora.building import from_documents
from core.inputs.text.documents import Document
from core.studies.attention.counts.counting import both_sides, left_counts
from core.studies.attention.counts.text import Text, split, split_corpus
from core.studies.attention.settings import WINDOWS
from tests.support.corpora import documents_of, random_text

SIZES = st.lists(st.integers(1, 70), min_size=1, max_size=5)


def contents(text, windows):
    ids, inside = text.gather(windows, int(windows.lengths.max(initial=1)))
    return [tuple(row[keep]) for row, keep in zip(ids, inside, strict=True)]


@given(SIZES, st.integers(2, 20))
def test_windows_slide_within_documents_and_a_short_one_is_one_window(sizes, size):
    text = random_text(sizes, 50)
    expected = [
        tuple(document[start : start + size])
        for document in documents_of(text)
        for start in range(max(1, len(document) - size + 1))
    ]
    assert contents(text, text.windows(size)) == expected


@given(SIZES, st.integers(0, 10**6))
def test_counts_equal_a_brute_force_count(sizes, seed):
    text, kept = random_text(sizes, 9, seed), 5
    for window, left in zip(WINDOWS, left_counts(text, np.arange(kept)), strict=True):
        directed, both = np.zeros((2, 9, 9), int)
        for document in documents_of(text):
            for (i, a), (j, b) in combinations(enumerate(document), 2):
                if j - i <= window:
                    directed[b, a] += 1
                    both[a, b] += 1
                    both[b, a] += a != b
        np.testing.assert_array_equal(left, directed[1:6, 1:6])
        np.testing.assert_array_equal(both_sides(left), both[1:6, 1:6])


def test_a_tenth_is_held_out_and_no_window_bridges_a_gap():
    text = Text(np.arange(20_000), np.array([0, 7, 9000, 20_000]))
    sides = split(text, 20)
    assert len(sides.held_out.ids) == 2000 and not sides.repeats_training
    assert sorted([*sides.held_out.ids, *sides.training.ids]) == list(range(20_000))
    for window in contents(sides.training, sides.examples) + contents(sides.held_out, sides.scored):
        assert window[-1] - window[0] == len(window) - 1
        assert not {6, 7} <= set(window)


def test_held_out_windows_that_repeat_the_training_text_are_not_scored():
    ids = random_text([4000], 500).ids
    ids[2000:3000] = ids[130:1130]
    sides = split(Text(ids, np.array([0, 4000])), 20)
    scored = contents(sides.held_out, sides.scored)
    assert 0 < len(scored) < len(sides.held_out.windows(21, 20, 2))
    assert not {w for w in scored if len(w) == 21} & set(contents(sides.training, sides.examples))


def with_copies(texts):
    every = (f"{opening} {text}" for text in texts for opening in ("", "", "fwd", "re re"))
    return from_documents("copies", (Document.of(str(n), text) for n, text in enumerate(every)))


def test_no_copy_of_the_held_out_text_is_trained_on():
    corpus = with_copies(" ".join(f"w{n}x{at}" for at in range(300)) for n in range(10))
    sides = split_corpus(corpus, 5000, 20)
    shared = set(sides.held_out.ids) & set(sides.training.ids)
    assert len(sides.held_out.ids) > 250 and {corpus.types[n - 1] for n in shared} <= {"fwd", "re"}
    with pytest.raises(LayerscopeError, match="without its copies"):
        split_corpus(with_copies([" ".join(map(str, range(200)))]), 5000, 20)
