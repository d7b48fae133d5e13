"""The advice in each case, on the gallery's ranking with its comparisons changed."""

import pytest

from core import list_results, open_result
from core.studies.ranking import sentences

CLEAR = {"value": 0.05, "low": 0.02, "high": 0.08}
UNCLEAR = {"value": 0.01, "low": -0.01, "high": 0.03}


@pytest.fixture
def result():
    return open_result(
        list_results()
        .query("title.str.endswith('on banking77') and study == 'ranking'")["id"]
        .item()
    )


@pytest.mark.parametrize(
    ("first", "top", "expected"),
    [
        (CLEAR, CLEAR, "5.0 points above the best stock model"),
        (UNCLEAR, CLEAR, "costs more, and beats that stock model by 5.0 points"),
        (UNCLEAR, UNCLEAR, "not clearly different from the best stock model"),
    ],
)
def test_the_advice_says_whether_the_usual_embedding_is_beaten(result, first, top, expected):
    result.facts.update(first_over_usual=first, top_over_usual=top)
    advice = sentences.advice(result)
    assert expected in advice and sentences.name(result, 1) in advice


def test_a_choice_that_does_not_beat_tfidf_gets_a_warning(result):
    assert "TF-IDF" not in " ".join(sentences.warnings(result))
    result.facts.update(first_over_lexical=UNCLEAR)
    assert "TF-IDF needs no model" in next(sentences.warnings(result))
