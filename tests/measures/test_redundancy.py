import numpy as np
import pytest
from scipy.spatial.distance import cosine
from scipy.stats import spearmanr

from core.measures.redundancy import rank_correlation, redundancy
from tests.support import plain


@pytest.fixture
def states():
    return np.random.default_rng(0).normal(size=(5, 300, 6)).cumsum(axis=0)


def test_each_measure_is_its_definition(states):
    found = redundancy(states)
    distances = np.array([[list(map(cosine, x, y)) for y in states] for x in states])
    np.testing.assert_allclose(found["influence"], distances.mean(axis=2).diagonal(1))
    angles = np.arccos(1 - distances).mean(axis=2) / np.pi
    np.testing.assert_allclose(found["distance"], angles, atol=1e-7)
    np.testing.assert_allclose(found["cka"], list(map(plain.unbiased_cka, states, states[1:])))


def test_a_layer_that_only_rescales_is_wholly_redundant_and_one_that_negates_is_not(states):
    found = redundancy(np.array([states[0], 3 * states[0], -states[0]]))
    np.testing.assert_allclose(found["influence"], [0, 2], atol=1e-12)
    np.testing.assert_allclose(found["distance"][0], [0, 0, 1], atol=1e-7)
    np.testing.assert_allclose(found["cka"], 1)


def test_the_rank_correlation_agrees_with_scipy():
    from_scipy = spearmanr(*(pair := np.random.default_rng(0).integers(10, size=(2, 60)))).statistic
    assert rank_correlation(*pair) == pytest.approx(from_scipy)
