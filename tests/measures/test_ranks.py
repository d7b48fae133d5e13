import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cosine
from scipy.stats import spearmanr

from core.measures import ranks


def test_rank_one_is_the_closest_and_ties_are_averaged():
    table = np.array([[1.0, 0], [1, 1], [1, 0], [0, 1], [0, 3]])
    assert ranks.rank_items([table]).tolist() == [[4.5, 1, 4.5, 2.5, 2.5]]


@given(st.integers(0, 10**6))
def test_spearman_matches_scipy_with_ties(seed):
    generator = np.random.default_rng(seed)
    vectors = generator.normal(size=(3, 8, 4))[:, generator.integers(0, 8, 25)]
    cosines = [[1 - cosine(row, layer.mean(axis=0)) for row in layer] for layer in vectors]
    expected = spearmanr(np.round(cosines, 12), axis=1).statistic
    np.testing.assert_allclose(ranks.spearman(ranks.rank_items(vectors)), expected, atol=1e-12)


def test_unrelated_rankings_stay_within_the_stated_noise():
    rhos = ranks.spearman(ranks.rank_items(np.random.default_rng(0).normal(size=(100, 200, 3))))
    inside = np.abs(rhos[np.triu_indices(100, 1)]) < ranks.spearman_noise(200)
    assert inside.mean() == pytest.approx(0.95, abs=0.015)
