from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ortho_group

from core.measures import similarity
from core.measures.similarity import average_similarity, rv_coefficients
from tests.support import plain

FORMS = ("rv", "linear", "unbiased")


def tables(words, width, seed=0, layers=3):
    generator = np.random.default_rng(seed)
    shared = generator.normal(size=(words, width))
    own = generator.normal(size=(layers, words, width)) + generator.normal(size=(layers, 1, width))
    return shared + own


def unbiased_hsic(x, y):
    """Song et al. (2012), equation 5."""
    n, k, m = len(x), x @ x.T, y @ y.T
    np.fill_diagonal(k, 0)
    np.fill_diagonal(m, 0)
    return np.trace(k @ m) + k.sum() * m.sum() / (n - 1) / (n - 2) - 2 * (k @ m).sum() / (n - 2)


@pytest.mark.parametrize(("words", "width"), [(12, 40), (200, 6)])
def test_each_form_matches_its_definition_by_either_route(words, width, monkeypatch):
    monkeypatch.setattr(similarity, "_BLOCK_VALUES", 200)
    x = tables(words, width)
    found = rv_coefficients(x)
    np.testing.assert_allclose(found["rv"], plain.rv_matrix(x))
    np.testing.assert_allclose(found["linear"], plain.rv_matrix(x - x.mean(1, keepdims=True)))
    hsic = np.array([[unbiased_hsic(a, b) for b in x] for a in x])
    np.testing.assert_allclose(found["unbiased"], hsic / np.sqrt(np.outer(*[hsic.diagonal()] * 2)))


def test_chance_is_the_mean_over_every_shuffle():
    x, y = tables(6, 4, layers=2)
    shuffled = [rv_coefficients(np.stack([x, y[list(p)]])) for p in permutations(range(6))]
    for form in FORMS:
        mean = np.mean([found[form][0, 1] for found in shuffled])
        assert shuffled[0][f"{form}_chance"][0, 1] == pytest.approx(mean, abs=1e-9)


def test_noise_fools_the_centred_form_but_not_the_unbiased():
    found = rv_coefficients(np.random.default_rng(0).normal(size=(2, 100, 768)))
    assert found["linear"][0, 1] == pytest.approx(0.89, abs=0.01)
    assert found["linear_chance"][0, 1] == pytest.approx(0.89, abs=0.01)
    assert abs(found["unbiased"][0, 1]) < 0.05


@given(st.integers(5, 30), st.integers(2, 12), st.integers(0, 10**6))
def test_rv_is_symmetric_and_blind_to_rotation_and_scale(words, width, seed):
    x = tables(words, width, seed)
    moved = x.copy()
    moved[1] = 7 * x[1] @ ortho_group.rvs(width, random_state=seed)
    before, after = rv_coefficients(x), rv_coefficients(moved)
    for form in FORMS:
        np.testing.assert_allclose(before[form], before[form].T)
        np.testing.assert_allclose(before[form].diagonal(), 1)
        np.testing.assert_allclose(before[form], after[form], atol=1e-8)


def test_the_average_leaves_the_layer_itself_out():
    matrix = np.array([[1, 0.9, 0.2], [0.9, 1, 0.4], [0.2, 0.4, 1]])
    np.testing.assert_allclose(average_similarity(matrix), [0.55, 0.65, 0.3])


@pytest.mark.parametrize("words", [9, 300])
def test_layers_of_different_widths_compare_as_the_definitions_say(words):
    generator = np.random.default_rng(words)
    narrow = generator.normal(1, 1, (words, 5))
    wide = np.tanh(narrow @ generator.normal(size=(5, 11)))
    found = rv_coefficients([narrow, wide])
    one, other = narrow @ narrow.T, wide @ wide.T
    assert found["rv"][0, 1] == pytest.approx(
        np.trace(one @ other) / np.sqrt(np.trace(one @ one) * np.trace(other @ other))
    )
    assert found["unbiased"][0, 1] == pytest.approx(plain.unbiased_cka(narrow, wide))


def test_variation_is_the_share_that_is_not_the_mean():
    layers = np.array([[[3, 4], [3, 4]], [[1, 0], [-1, 0]], [[1, 1], [1, -1]]])
    assert similarity.variation(layers).tolist() == [0, 1, 0.5]
