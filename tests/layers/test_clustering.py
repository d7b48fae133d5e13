import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import normalized_mutual_info_score

from core.measures.clustering import ami, can_score, clustering_scores
from core.measures.information import nmi, weighted_nmi
from core.progress import silent


def test_a_known_case_where_nmi_flatters():
    labels, clusters = np.array([0, 0, 1, 1, 2, 2, 3, 3]), np.array([0, 1, 1, 2, 2, 3, 3, 0])
    assert nmi(labels, clusters) == pytest.approx(0.5)
    assert ami(labels, clusters) == pytest.approx(-0.167, abs=1e-3)


@given(st.integers(0, 10**6))
def test_weights_act_as_repeated_words(seed):
    generator = np.random.default_rng(seed)
    labels, clusters, weights = (generator.integers(0, top, 50) for top in (3, 6, 4))
    repeated = np.repeat(labels, weights), np.repeat(clusters, weights)
    expected = normalized_mutual_info_score(*repeated, average_method="geometric")
    assert weighted_nmi(labels, clusters, weights[None] * 1.0)[0] == pytest.approx(expected)


def test_one_class_or_all_distinct_has_no_score():
    cases = ([], [0, 0, 0], [0, 1, 2], [0, 0, 1])
    assert [can_score(np.array(case)) for case in cases] == [False, False, False, True]


def test_the_controls_tell_topic_from_tokenizer():
    """Layers: noise; topic; topic; topic drowned by the subword split."""
    topics, split = np.arange(120) % 2, np.arange(120) // 2 % 2
    vectors = np.random.default_rng(0).normal(size=(4, 120, 5))
    vectors[1:, :, 0] += 14 * topics
    vectors[3, :, 1] += 60 * split
    topics[:4] = -1
    scores = clustering_scores(vectors, topics, {"split": split}, 0, silent)
    np.testing.assert_allclose(scores["nmi"].mean(1), [0, 1, 1, 0], atol=0.05)
    np.testing.assert_allclose(scores["follows_split"].mean(1), [0, 0, 0, 1], atol=0.05)
    assert scores["whole_words"][3].mean() == pytest.approx(1)
    assert scores["tied"].tolist() == [False, True, True, False]
    assert ((scores["chance"] > 0) & (scores["chance"] < 0.03)).all()
    assert scores["clusters"].shape == (4, 10, 116)
