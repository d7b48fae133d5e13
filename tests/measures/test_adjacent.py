from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from core.measures import groups
from core.measures.adjacent import adjacent_tree, cka_of_subsets, resampled_trees
from core.measures.dendrograms import dendrograms
from core.measures.resampling import random_halves
from core.measures.similarity import rv_coefficients
from tests.support.plain import unbiased_cka


def test_the_tree_of_a_known_matrix_never_joins_distant_layers():
    """The first and last layers are the most alike, but are not neighbours."""
    cka = np.array([[1, 0.8, 0.3, 0.9], [0.8, 1, 0.5, 0.1], [0.3, 0.5, 1, 0.7], [0.9, 0.1, 0.7, 1]])
    np.testing.assert_allclose(
        adjacent_tree(cka), [[0, 1, 0.2, 2], [2, 3, 0.3, 2], [4, 5, 0.55, 4]]
    )


@given(st.integers(2, 14), st.integers(0, 10**6))
def test_every_cut_is_that_of_joining_the_closest_neighbours_one_at_a_time(layers, seed):
    cka = np.corrcoef(np.random.default_rng(seed).normal(size=(layers, 30)))
    tree, runs = adjacent_tree(cka), [(layer,) for layer in range(layers)]
    while len(runs) > 1:
        at = np.argmax([cka[np.ix_(one, other)].mean() for one, other in pairwise(runs)])
        runs[at : at + 2] = [runs[at] + runs[at + 1]]
        assert groups.partition(tree, len(runs)) == runs
    assert (np.diff(tree[:, 2]) >= 0).all() and groups.leaf_order(tree) == list(range(layers))


def test_cka_on_a_half_is_the_cka_of_those_items():
    generator = np.random.default_rng(0)
    vectors = generator.normal(size=(3, 41, 6)) + generator.normal(size=(41, 6)) + 50
    halves = random_halves(41, 0)[:4]
    assert (halves.sum(axis=1) == 21).all()
    for half, found in zip(halves.astype(bool), cka_of_subsets(vectors, halves), strict=True):
        expected = [[unbiased_cka(x[half], y[half]) for x in vectors] for y in vectors]
        np.testing.assert_allclose(found, expected, atol=1e-5)


def test_scale_misleads_wards_method_in_every_resample_but_not_this_tree():
    """Three kinds of layer. The last has a mean vector as short as the first's."""
    generator = np.random.default_rng(0)
    kinds = np.repeat(generator.normal(size=(3, 80, 20)), 2, axis=0)
    vectors = kinds + 0.2 * generator.normal(size=(6, 80, 20))
    vectors += np.array([1, 1, 9, 9, 20, 1])[:, None, None]
    ward = dendrograms(vectors, 0)
    misled = groups.partition(ward["ward"], 3)
    assert misled[0] == (0, 1, 5) and groups.stability(misled, ward["ward_resampled"])[0] == 1
    found = groups.partition(adjacent_tree(rv_coefficients(vectors)["unbiased"]), 3)
    assert found == [(0, 1), (2, 3), (4, 5)]
    assert groups.stability(found, resampled_trees(vectors, 0)["adjacent_resampled"]) == [1, 1, 1]


def test_groups_in_noise_are_unstable_and_a_few_items_are_not_resampled():
    noise = np.random.default_rng(0).normal(size=(12, 80, 20))
    found = groups.partition(adjacent_tree(rv_coefficients(noise)["unbiased"]), 4)
    assert np.mean(groups.stability(found, resampled_trees(noise, 0)["adjacent_resampled"])) < 0.5
    assert resampled_trees(noise[:, :7], 0) == {}


@given(st.integers(2, 14), st.integers(0, 10**6))
def test_the_adjusted_rand_index_is_scikit_learns(layers, seed):
    generator = np.random.default_rng(seed)
    labels = generator.integers(generator.integers(layers) + 1, size=(2, layers))
    splits = [[tuple(np.flatnonzero(own == n)) for n in set(own)] for own in labels]
    assert groups.adjusted_rand(*splits) == pytest.approx(adjusted_rand_score(*labels))


def test_the_chance_agreement_is_the_mean_over_splits_into_runs():
    own, labels = [(0, 1), (2, 3, 5), (4,)], [0, 0, 1, 1, 2, 1]
    every = (np.digitize(range(6), breaks) for breaks in combinations(range(1, 6), 2))
    expected = np.mean([adjusted_rand_score(labels, split) for split in every])
    assert groups.rand_with_random_runs(own, 4000) == pytest.approx(expected, abs=0.015)
