import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import normalized_mutual_info_score

from core.measures.information import weighted_nmi


@given(st.integers(0, 10**6))
def test_weights_act_as_repeated_words(seed):
    generator = np.random.default_rng(seed)
    labels, clusters, weights = (generator.integers(0, top, 50) for top in (3, 6, 4))
    repeated = np.repeat(labels, weights), np.repeat(clusters, weights)
    expected = normalized_mutual_info_score(*repeated, average_method="geometric")
    assert weighted_nmi(labels, clusters, weights[None] * 1.0)[0] == pytest.approx(expected)
