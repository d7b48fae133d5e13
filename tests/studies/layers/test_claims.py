import numpy as np
import pytest
from scipy.stats import binom, f_oneway

from core.studies.layers.claims import explained_share
from core.studies.layers.questions import chance_of_at_least


def test_the_explained_share_is_that_of_an_analysis_of_variance():
    values, groups = np.random.default_rng(0).random(12), [[0, 11], [1, 2, 3], range(4, 11)]
    f = f_oneway(*(values[list(group)] for group in groups)).statistic
    assert explained_share(values, groups) == pytest.approx(2 * f / (2 * f + 9))


def test_with_equal_probabilities_the_chance_of_so_many_hits_is_binomial():
    for count in range(8):
        assert chance_of_at_least(count, [0.3] * 7) == pytest.approx(binom.sf(count - 1, 7, 0.3))
    assert chance_of_at_least(2, [0.5, 0.2]) == pytest.approx(0.1)
