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
        (CLEAR, CLEAR, "is 88.6%, against 81.8% for the best unchanged model"),
        (UNCLEAR, CLEAR, "which costs more to run"),
        (UNCLEAR, UNCLEAR, "about the same as the best unchanged model (81.8%), for less"),
    ],
)
def test_the_advice_says_whether_the_usual_embedding_is_beaten(result, first, top, expected):
    result.facts.update(first_over_usual=first, top_over_usual=top)
    advice = sentences.advice(result)
    assert expected in advice and advice.startswith("Use layer 10 of all-mpnet-base-v2")


def test_a_choice_that_does_not_beat_tfidf_gets_a_warning(result):
    assert "TF-IDF" not in " ".join(sentences.warnings(result))
    result.facts.update(first_over_lexical=UNCLEAR)
    assert "TF-IDF, which counts words, does about as well" in next(sentences.warnings(result))


def test_a_corrected_score_is_called_an_estimate(result):
    assert "estimated" not in sentences.advice(result) and not list(sentences.correction(result))
    result.candidates.loc[1, "uncorrected"] = 0.9
    assert "an estimated 88.6%" in sentences.advice(result)
    assert "scored 90.0% on these rows" in next(sentences.correction(result))
