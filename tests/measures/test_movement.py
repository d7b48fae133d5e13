import numpy as np
from scipy.spatial.distance import cdist, correlation
from scipy.stats import zscore
from sklearn.preprocessing import normalize

from core.measures.movement import movement


def test_it_is_one_less_the_correlation_of_a_rows_cosines_with_the_others():
    first, second = np.random.default_rng(0).normal(size=(2, 30, 6))
    found = movement(first, second)
    cosines = [1 - cdist(*[zscore(normalize(own))] * 2, "cosine") for own in (first, second)]
    for at in range(30):
        rows = [np.delete(own[at], at) for own in cosines]
        assert np.isclose(found["moved"][at], correlation(*rows), atol=1e-5)
        assert np.isclose(cosines[1][at, found["after"][at]], rows[1].max())


def test_a_replaced_row_moves_most_though_a_large_dimension_changes_for_all():
    generator = np.random.default_rng(0)
    first = generator.normal(size=(50, 40)) + 100
    second = first.copy()
    first[:, 0], second[:, 0] = generator.normal(scale=10, size=(2, 50))
    second[7] = second[20]
    moved = movement(first, second)["moved"]
    assert moved.argmax() == 7 and np.median(moved) < 0.2
