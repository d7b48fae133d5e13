import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster
from sklearn.cluster import AgglomerativeClustering

from core.measures import groups
from core.measures.dendrograms import dendrograms, merges


def grouped(labels):
    return sorted(tuple(np.flatnonzero(labels == label).tolist()) for label in set(labels))


def test_average_linkage_on_known_cosines():
    means = np.linalg.cholesky([[1, 0.9, 0.2], [0.9, 1, 0.4], [0.2, 0.4, 1]])
    np.testing.assert_allclose(merges(means, "average")[:, 2], [0.1, 0.7])


@given(st.integers(2, 14), st.integers(0, 10**6), st.sampled_from(["ward", "average"]))
def test_every_cut_matches_scikit_learn_and_scipy(layers, seed, method):
    means = np.random.default_rng(seed).normal(size=(layers, layers))
    tree = merges(means, method)
    metric = "euclidean" if method == "ward" else "cosine"
    for count in range(1, layers + 1):
        other = AgglomerativeClustering(count, linkage=method, metric=metric).fit_predict(means)
        assert groups.partition(tree, count) == grouped(other)
    for height in groups.cut_heights(tree):
        expected = grouped(fcluster(tree, height, "distance"))
        assert groups.partition(tree, groups.count_at(tree, height)) == expected
    order = groups.leaf_order(tree)
    for group in groups.partition(tree, min(3, layers)):
        assert len(groups.runs(map(order.index, group))) == 1, "branches would cross"


def test_planted_groups_are_suggested_and_hold_where_noise_does_not():
    generator = np.random.default_rng(0)
    centres = np.repeat(generator.normal(size=(4, 1, 20)), 3, axis=0)
    noise = generator.normal(size=(12, 80, 20))
    trees = dendrograms(centres + noise, seed=0)
    assert groups.suggested_count(trees["ward"]) == 4
    planted = groups.partition(trees["ward"], 4)
    assert planted == [(0, 1, 2), (3, 4, 5), (6, 7, 8), (9, 10, 11)]
    assert groups.stability(planted, trees["ward_resampled"]) == [1.0] * 4
    trees = dendrograms(noise, seed=0)
    assert (
        np.mean(groups.stability(groups.partition(trees["ward"], 4), trees["ward_resampled"])) < 0.5
    )


@pytest.mark.parametrize(("layers", "name"), [([3], "3"), ([12, 1, 2, 3], "1–3, 12")])
def test_layers_are_named_in_runs(layers, name):
    assert groups.name_layers(layers) == name
