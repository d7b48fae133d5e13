from itertools import combinations

import numpy as np
import pytest
from scipy.stats import binom, f_oneway

from core.studies.layers.group_scores import explained_share, shares_of_runs
from core.studies.layers.questions import chance_of_at_least


def test_the_explained_share_is_that_of_an_analysis_of_variance():
    values, groups = np.random.default_rng(0).random(12), [[0, 11], [1, 2, 3], range(4, 11)]
    f = f_oneway(*(values[list(group)] for group in groups)).statistic
    assert explained_share(values, groups) == pytest.approx(2 * f / (2 * f + 9))


def test_with_equal_probabilities_the_chance_of_so_many_hits_is_binomial():
    for count in range(8):
        assert chance_of_at_least(count, [0.3] * 7) == pytest.approx(binom.sf(count - 1, 7, 0.3))
    assert chance_of_at_least(2, [0.5, 0.2]) == pytest.approx(0.1)


def test_every_split_into_runs_is_scored_until_they_are_too_many():
    values = np.random.default_rng(0).normal(size=24)
    splits = (np.split(np.arange(7), breaks) for breaks in combinations(range(1, 7), 2))
    expected = [explained_share(values[:7], groups) for groups in splits]
    assert shares_of_runs(values[:7], 3) == pytest.approx(expected)
    # Under independence, k groups of n values account for (k - 1) / (n - 1) on average.
    sampled = shares_of_runs(values, 12)
    assert len(sampled) == 1000 and sampled.mean() == pytest.approx(11 / 23, abs=0.15)
