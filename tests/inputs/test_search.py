import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.inputs.corpora.search import find, with_phrases
from core.inputs.corpora.vocabulary import lemmatised
from tests.support.corpora import corpus_of

POSTS = (
    "I don't know. DON’T ask! We do not care, c'est la vie. So #sad, #sadly, # sad. Ask @user_1 or"
    " @user: 50% off, not 150% or 50 % or -5 or $3.50. Well, yes; well-known and ill-fated. High\n"
    "school. Le pâté, la Pâte; c'était ﬁne * see https://a.org/b?c=1 İzmir 我们走",
    "school is out. High",
    "school",
)


def hits(corpus, query, **options):
    return [corpus.written(*hit) for hit in find(corpus, query, **options)]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("don't", ["don't", "DON’T"]),
        ("do", ["do", "DO", "do"]),
        ("c’est", ["c'est"]),
        ("#sad", ["#sad"]),
        ("#sad*", ["#sad", "#sadly"]),
        ("don*", ["don't", "DON’T"]),
        ("* ask", ["N’T ask", ". Ask"]),
        ("@user", ["@user"]),
        ("50%", ["50%"]),
        ("-5", ["-5"]),
        ("$3.50", ["$3.50"]),
        ("well, yes", ["Well, yes"]),
        ("well", ["Well"]),
        ("fated", ["ill-fated"]),
        ("high school", ["High\nschool"]),
        ("we * not", ["We do not"]),
        ("*n't", ["n't", "N’T"]),
        ("*on't ask", ["DON’T ask"]),
        ("pate", ["pâté", "Pâte"]),
        ("PÂTÉ", ["pâté"]),
        ("pâ*", ["pâté", "Pâte"]),
        ("c'etait", ["c'était"]),
        ("fine", ["ﬁne"]),
        ("*", ["*"]),
        ("https://a.org/b?c=1", ["https://a.org/b?c=1"]),
        ("İzmir", ["İzmir"]),
        ("们走", ["们走"]),
        ("sa", []),
        ("(", []),
        (" ", []),
    ],
)
def test_a_search_finds_what_is_typed(query, expected):
    assert hits(corpus_of(*POSTS), query) == expected


def test_case_counts_on_request():
    assert hits(corpus_of(*POSTS), "DON'T", match_case=True) == ["DON’T"]


def test_a_lemma_finds_its_forms_and_a_form_finds_itself():
    corpus = lemmatised(corpus_of("The mice ran, and a mouse runs."), "en")
    assert hits(corpus, "mouse run") == ["mice ran", "mouse runs"]
    assert hits(corpus, "mice ran,") == ["mice ran,"]


@given(st.text(alphabet="ab'#%-.,1é \n", max_size=30), st.data())
def test_whatever_stands_between_spaces_in_the_text_is_found(text, data):
    if stretches := text.split():
        first = data.draw(st.integers(0, len(stretches) - 1))
        query = " ".join(stretches[first : first + data.draw(st.integers(1, 3))])
        assert query in [re.sub(r"\s+", " ", hit) for hit in hits(corpus_of(text), query)]


def test_a_listed_phrase_is_counted_as_one_word_and_keeps_its_spelling():
    corpus = corpus_of("High school, or high tide? I don't mind high\nschool.", "school")
    joined = with_phrases(corpus, ["high school", "don't", "tide", "no such thing"])
    counts = dict(zip(joined.types, joined.frequencies.tolist(), strict=True))
    assert (counts["high school"], counts["don't"], counts["high"], counts["school"]) == (
        2,
        1,
        1,
        1,
    )
    assert "n't" not in counts and joined.frequencies.tolist() == sorted(counts.values())[::-1]
    assert hits(joined, "high school") == ["High school", "high\nschool"]
    assert [joined.document_text(n) for n in (0, 1)] == [corpus.document_text(n) for n in (0, 1)]
