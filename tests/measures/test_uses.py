import numpy as np
import pytest
from scipy.stats import ttest_rel
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.preprocessing import normalize

from core.measures.groups import adjusted_rand_of_labels
from core.measures.uses import COUNTS, cluster_uses, suggested_count


def cloud(seed, size=60):
    """One Gaussian cloud, long in a few directions as real vectors are, and far from the origin."""
    return np.random.default_rng(seed).standard_normal((size, 20)) / np.arange(1, 21) + 5


def is_clear(found):
    return found["silhouettes"].max() > found["clouds"].max()


def test_clusters_and_silhouettes_are_those_of_scikit_learn():
    vectors = cloud(0)
    found, points = cluster_uses(vectors[None], 0), normalize(vectors - vectors.mean(axis=0))
    for at, count in enumerate(COUNTS):
        own, expected = found["clusters"][0, at], AgglomerativeClustering(count).fit_predict(points)
        assert adjusted_rand_score(own, expected) == 1
        assert found["silhouettes"][0, at] == pytest.approx(silhouette_score(points, expected))
        assert (np.diff(np.bincount(own)[1:]) <= 0).all()
        first = points[own == 1]
        cosines = first @ normalize(first.mean(axis=0)[None])[0]
        np.testing.assert_allclose(found["typicality"][0, at, own == 1], cosines, atol=1e-3)


def test_one_cloud_is_seldom_clear_and_three_are():
    assert sum(is_clear(cluster_uses(cloud(seed)[None], 99)) for seed in range(30)) <= 4
    vectors, senses = cloud(0), np.arange(60) % 3
    vectors[range(60), 10 + senses] += 6
    found = cluster_uses(vectors[None], 99)
    assert is_clear(found) and found["suggested"][0] == 3
    assert adjusted_rand_score(found["clusters"][0, 1], senses) == 1


@pytest.mark.parametrize("gain", [0.002, 0.01, 0.06])
def test_more_clusters_are_suggested_only_if_a_paired_test_prefers_them(gain):
    """The uses differ far more than the cuts do, so only a paired comparison sees any gain."""
    generator = np.random.default_rng(0)
    noise = generator.normal(0, 0.1, (len(COUNTS), 54))
    scores = generator.normal(0.3, 1, 54) + noise - noise.mean(axis=1, keepdims=True)
    scores[COUNTS.index(5)] += gain
    is_better = ttest_rel(scores[COUNTS.index(5)], scores[0]).pvalue < 0.05
    assert is_better == (gain > 0.05)
    assert suggested_count(scores, 0) == (5 if is_better else 2)


def test_identical_vectors_are_one_cluster():
    found = cluster_uses(np.full((1, 12, 8), 0.1, np.float32), 0)
    assert (found["clusters"] == 1).all() and not is_clear(found)


def test_the_adjusted_rand_index_of_labels_is_that_of_scikit_learn():
    one, other = np.random.default_rng(0).integers(0, 4, (2, 50))
    assert adjusted_rand_of_labels(one, one * other) == pytest.approx(
        adjusted_rand_score(one, one * other)
    )
