import numpy as np
import pandas as pd
import prince
import pytest

from core.measures.pca import principal_components, projections, top_dimensions


def table(seed=0):
    return np.random.default_rng(seed).normal(size=(60, 9)) @ np.diag(np.arange(1.0, 10)) + 5


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
@pytest.mark.parametrize("standardise", [True, False])
def test_matches_prince_and_plain_correlations(standardise):
    x = table()
    frame = pd.DataFrame(x)
    coordinates, correlations, explained = principal_components(x, standardise)
    other = prince.PCA(n_components=4, rescale_with_std=standardise, engine="scipy").fit(frame)
    np.testing.assert_allclose(abs(coordinates), abs(other.row_coordinates(frame)))
    np.testing.assert_allclose(explained * 100, other.percentage_of_variance_)
    np.testing.assert_allclose(correlations, np.corrcoef(x.T, coordinates.T)[:9, 9:], atol=1e-12)


def test_a_mirrored_layer_keeps_the_orientation():
    found = projections(np.stack([table(), -table(), table()]), standardise=True)
    for layer in (1, 2):
        np.testing.assert_allclose(found["coordinates"][layer], found["coordinates"][0], atol=1e-5)
    np.testing.assert_allclose(found["correlations"][1], -found["correlations"][0], atol=1e-6)


def test_three_words_and_a_constant_dimension_give_two_axes():
    x = table()[:3]
    x[:, 0] = 1
    coordinates, correlations, explained = principal_components(x, standardise=True)
    assert explained[:2].sum() == pytest.approx(1)
    assert not coordinates[:, 2:].any() and not correlations[0].any()


def test_top_dimensions_go_by_cos2_on_the_chosen_axes():
    correlations = np.array([[0.1, 0.1, 0.9], [-0.6, 0.6, 0], [0.7, 0, 0]])
    assert top_dimensions(correlations, (0, 1), 2) == [1, 2]
    assert top_dimensions(correlations, (0, 2), 2) == [0, 2]
