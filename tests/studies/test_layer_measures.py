import numpy as np
import pandas as pd
import pytest

from core.measures.representations import Representations
from core.studies.layer_measures import MEASURES, Options, measure
from tests.support import plain

pytestmark = pytest.mark.usefixtures("quick_kmeans")


def test_every_measure_works_on_items_that_are_not_words():
    """Thirty texts of three genres, which only the last layer tells apart."""
    genres = pd.Series(["news", "verse", "law"] * 10)
    vectors = np.random.default_rng(0).normal(size=(3, 30, 6))
    vectors[2, :, :3] += 30 * pd.get_dummies(genres).to_numpy()
    found = measure(Representations(vectors, genres), Options())
    assert list(found) == [f"{name}.npz" for name in MEASURES]
    np.testing.assert_allclose(found["similarity.npz"]["rv"], plain.rv_matrix(vectors))
    np.testing.assert_allclose(found["clustering.npz"]["nmi"].mean(axis=1), [0, 0, 1], atol=0.3)


def test_a_measure_that_does_not_apply_or_is_not_asked_for_stores_nothing():
    unlabelled = Representations(np.random.default_rng(0).normal(size=(2, 10, 4)))
    assert list(measure(unlabelled, Options(), "ranks", "clustering")) == ["ranks.npz"]
