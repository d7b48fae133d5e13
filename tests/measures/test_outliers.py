import numpy as np

from core.figures import captions
from core.measures.outliers import fewest_for_half, outliers


def test_the_fewest_that_hold_over_half():
    cases = ([1, 6, 1], [1, 1, 1, 1], [3, 0, 4, 3], [0, 0])
    assert [fewest_for_half(np.array(case)) for case in cases] == [1, 3, 2, 2]


def test_a_few_long_rows_or_wide_dimensions_are_named_by_layer():
    """Layers: ordinary; a large mean, which is no variance; two long rows; one wide dimension."""
    vectors = np.random.default_rng(0).normal(size=(4, 100, 200))
    vectors[1, :, 7] += 1000
    vectors[2, [30, 60]] *= np.array([[50], [45]])
    vectors[3, :, 7] *= 30
    found, layers = outliers(vectors), [1, 2, 3, 4]
    assert found["few_items"].tolist() == [False, False, True, False]
    assert found["few_dimensions"].tolist() == [False, False, False, True]
    (by_rows,) = captions.dominated_by_items(found, layers, [f"w{n}" for n in range(100)])
    assert "In layer 3," in by_rows and "“w30”" in by_rows
    assert "In layer 4, only 1 of" in captions.dominated_by_dimensions(found, layers)[0]
    ordinary = outliers(vectors[:2])
    assert not captions.dominated_by_items(ordinary, layers, [])
    assert not captions.dominated_by_dimensions(ordinary, layers)
