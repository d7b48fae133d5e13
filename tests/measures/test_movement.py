import numpy as np
from scipy.spatial.distance import cdist, correlation
from scipy.stats import ortho_group

from core.measures.movement import movement


def test_it_is_one_less_the_correlation_of_a_rows_cosines_with_the_others():
    first, second = np.random.default_rng(0).normal(size=(2, 30, 6))
    found = movement(first, second)
    cosines = [1 - cdist(*[own - own.mean(axis=0)] * 2, "cosine") for own in (first, second)]
    for at in range(30):
        rows = [np.delete(own[at], at) for own in cosines]
        assert np.isclose(found["moved"][at], correlation(*rows))
        assert np.isclose(cosines[1][at, found["after"][at]], rows[1].max())


def test_a_rotation_moves_nothing_and_a_replaced_row_moves_most():
    first = np.random.default_rng(0).normal(size=(50, 8))
    second = 3 * first @ ortho_group.rvs(8, random_state=0) + 5
    assert np.allclose(movement(first, second)["moved"], 0, atol=1e-9)
    second[7] = second[20]
    assert movement(first, second)["moved"].argmax() == 7
