import numpy as np
import pandas as pd
import pytest

from core.measures.clustering import ami, clustering_scores, residual_scores
from core.measures.effort import can_score
from core.measures.information import nmi
from core.measures.representations import Representations
from core.progress import silent


def test_a_known_case_where_nmi_flatters():
    labels, clusters = np.array([0, 0, 1, 1, 2, 2, 3, 3]), np.array([0, 1, 1, 2, 2, 3, 3, 0])
    assert nmi(labels, clusters) == pytest.approx(0.5)
    assert ami(labels, clusters) == pytest.approx(-0.167, abs=1e-3)


def test_one_class_or_all_distinct_has_no_score():
    cases = ([], [0, 0, 0], [0, 1, 2], [0, 0, 1])
    assert [can_score(len(case), len(set(case))) for case in cases] == [False, False, False, True]


def test_the_baselines_tell_the_labels_from_the_subword_split():
    """Layers: noise; label; label; label drowned by the subword split."""
    labels, split = np.arange(120) % 2, np.arange(120) // 2 % 2
    vectors = np.random.default_rng(0).normal(size=(4, 120, 5))
    vectors[1:, :, 0] += 14 * labels
    vectors[3, :, 1] += 60 * split
    names = pd.Series([""] * 4 + [f"label {n}" for n in labels[4:]])
    data = Representations(vectors, names, {"split": pd.Series(split == 1)})
    scores = clustering_scores(data, 0, silent)
    np.testing.assert_allclose(scores["nmi"].mean(1), [0, 1, 1, 0], atol=0.05)
    np.testing.assert_allclose(scores["follows_split"].mean(1), [0, 0, 0, 1], atol=0.05)
    assert scores["whole_words"][3].mean() == pytest.approx(1)
    assert scores["tied"].tolist() == [False, True, True, False]
    assert ((scores["chance"] > 0) & (scores["chance"] < 0.03)).all()
    assert scores["clusters"].shape == (4, 10, 116)


def test_removing_subword_split_uncovers_the_labels_and_does_not_invent_them():
    """Layers: noise with the split; labels drowned by the split."""
    labels, split = np.arange(120) % 2, pd.Series(np.arange(120) // 2 % 2 == 1)
    vectors = np.random.default_rng(0).normal(size=(2, 120, 8))
    vectors[1, :, :4] += 9 * labels[:, None]
    vectors[:, :, 4:] += 60 * split.to_numpy()[:, None]
    data = Representations(vectors, pd.Series(labels).astype(str), nuisances=[split])
    assert clustering_scores(data, 0, silent)["nmi"].max() < 0.05
    np.testing.assert_allclose(residual_scores(data, 0, silent)["nmi"].mean(1), [0, 1], atol=0.05)
