import numpy as np
import pytest
from scipy.stats import f_oneway

from core.studies.layers.claims import explained_share


def test_the_explained_share_is_that_of_an_analysis_of_variance():
    values, groups = np.random.default_rng(0).random(12), [[0, 11], [1, 2, 3], range(4, 11)]
    f = f_oneway(*(values[list(group)] for group in groups)).statistic
    assert explained_share(values, groups) == pytest.approx(2 * f / (2 * f + 9))
