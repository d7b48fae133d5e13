import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler, normalize

from core.measures import neighbours
from core.measures.clustering import clustering_scores
from core.measures.labels import labelling
from core.measures.representations import Representations
from core.progress import silent
from core.studies.layer_measures import Options, neighbour_agreement


def items(vectors, labels, words=None):
    types = None if words is None else pd.Series(words)
    return Representations(vectors, pd.Series(labels).astype(str), types=types)


def scores_of(*arguments):
    return neighbour_agreement(items(*arguments), Options())


def plain_agreement(matrix, labels, is_candidate):
    """One item at a time, with scikit-learn's scaling and search."""
    points = StandardScaler().fit_transform(normalize(matrix))
    search = NearestNeighbors(n_neighbors=len(points), metric="cosine").fit(points)
    shares = []
    for item, ranked in enumerate(search.kneighbors(points, return_distance=False)):
        same = [labels[other] == labels[item] for other in ranked if is_candidate(item, other)]
        if count := min(10, sum(same)):
            shares.append(np.mean(same[:count]))
    return np.mean(shares)


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.integers(2, 12))
def test_it_is_the_plain_definition_with_small_classes_and_repeated_words(seed, classes):
    generator = np.random.default_rng(seed)
    words = generator.integers(40, size=60)
    labels = words % classes
    vectors = generator.normal(size=(2, 60, 7)) * generator.uniform(0.1, 9, 7) + 1
    expected = [plain_agreement(m, labels, lambda a, b: words[a] != words[b]) for m in vectors]
    np.testing.assert_allclose(scores_of(vectors, labels, words)["agreement"], expected)


def test_it_finds_the_layers_with_the_labels_whatever_a_huge_or_dead_dimension_does():
    """Layers: noise; labels; the same with one dimension far larger, and one only rounding."""
    generator, labels = np.random.default_rng(0), np.arange(150) % 3
    vectors = generator.normal(size=(3, 150, 12))
    vectors[1:, :, :3] += 9 * np.eye(3)[labels]
    vectors[2, :, 3] = 400 + 40 * vectors[2, :, 3]
    vectors[2, :, 4] *= 1e-20
    scores = scores_of(vectors, labels)
    noise, plain, distorted = scores["agreement"]
    assert abs(noise - 1 / 3) < 0.05 and plain > 0.9 and abs(distorted - plain) < 0.03
    np.testing.assert_allclose(scores["chance"], 49 / 149, atol=0.005)
    assert not scores["tied"][0] and scores["tied"][1]
    assert (scores["low"] <= scores["agreement"]).all() and scores["low"][0] < scores["high"][0]


def words_with_random_labels(seed, uses=20):
    """Eight words, far apart, whose uses differ only by noise."""
    generator, words = np.random.default_rng(seed), np.repeat(np.arange(8), uses)
    vectors = 9 * generator.normal(size=(8, 10))[words] + generator.normal(size=(4, len(words), 10))
    return generator, words, vectors


@pytest.mark.usefixtures("quick_kmeans")
@pytest.mark.parametrize("is_inflected", [False, True])
def test_senses_from_a_coin_flip_come_out_at_chance(is_inflected):
    generator, words, vectors = words_with_random_labels(0)
    senses = 2 * words + generator.integers(2, size=len(words))
    forms = 2 * words + generator.integers(2, size=len(words)) if is_inflected else words
    scores = scores_of(vectors, senses, forms)
    np.testing.assert_allclose(scores["agreement"], scores["chance"], atol=0.04)
    assert scores["chance"].mean() == pytest.approx(0.5, abs=0.02) and scores["tied"].all()
    expected = plain_agreement(vectors[0], senses, lambda a, b: a != b and words[a] == words[b])
    assert scores["agreement"][0] == pytest.approx(expected)

    clusters = clustering_scores(items(vectors, senses, forms), 0, silent)
    assert clusters["nmi"].min() > 0.7, "the labels give away the word"
    np.testing.assert_allclose(clusters["nmi"].mean(axis=1), clusters["chance"], atol=0.03)
    assert abs(clusters["ami"].mean()) < 0.05


@pytest.mark.parametrize("is_inflected", [False, True])
@pytest.mark.parametrize(
    ("rows", "label"),
    [([0], 2), ([0, 20], 99), (range(0, 160, 20), 99), (range(0, 160, 7), 99)],
    ids=["another word's sense", "two others", "an other for each word", "many others"],
)
def test_stray_labels_do_not_lift_random_senses_above_chance(rows, label, is_inflected):
    generator, words, vectors = words_with_random_labels(0)
    senses = 2 * words + generator.integers(2, size=len(words))
    forms = 2 * words + generator.integers(2, size=len(words)) if is_inflected else words
    senses[list(rows)] = label
    assert labelling(items(vectors, senses, forms)).are_senses
    scores = scores_of(vectors, senses, forms)
    np.testing.assert_allclose(scores["agreement"], scores["chance"], atol=0.05)
    assert scores["tied"].all() and len(scores["items"]) >= 150


def test_real_senses_are_found_within_each_word():
    generator, words, vectors = words_with_random_labels(1)
    flips = generator.integers(2, size=len(words))
    vectors[2, :, 0] += 8 * flips
    scores = scores_of(vectors, 2 * words + flips, words)
    assert scores["tied"].tolist() == [False, False, True, False] and scores["agreement"][2] > 0.9


def test_random_labels_are_seldom_said_to_beat_chance():
    """Here a word's rows all have one label, so they are far from independent."""
    beaten = 0
    for seed in range(20):
        generator, words = np.random.default_rng(seed), np.repeat(np.arange(30), 4)
        vectors = generator.normal(size=(5, 30, 6))[:, words] + 0.1 * generator.normal(
            size=(120, 6)
        )
        scores = scores_of(vectors, generator.permutation(np.arange(30) % 3)[words], words)
        beaten += scores["agreement"].max() > scores["best_by_chance"]
    assert beaten <= 2


def test_a_file_sorted_by_label_gains_nothing_from_tied_distances():
    vectors = np.random.default_rng(0).normal(size=(2, 200, 5))
    vectors[0] = vectors[0, 0]
    assert scores_of(vectors, np.arange(200) // 50)["agreement"][0] == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize(
    ("words", "labels", "are_senses"),
    [
        ("aaaa", "xxyy", True),
        ("aabb", "xyzz", True),
        ("abcd", "xxyy", False),
        ("aabbcc", "xyxyxy", False),  # Parts of speech, say.
        ("aaaaabbbbbcccccddddd", "xxxxyxxxxyyyyyxyyyyx", False),  # Each word has a usual one.
        ("aaaaaaaaab", "xyxyxyxyxz", True),
        ("abbcdefg", "xxyyzzww", False),  # Topics, and one word that has two.
    ],
)
def test_senses_are_told_from_other_labels(words, labels, are_senses):
    found = labelling(items(np.zeros((1, len(words), 1)), list(labels), list(words)))
    assert found.are_senses == are_senses


@pytest.mark.parametrize(
    ("words", "labels"), [("abcd", "xxxx"), ("abcd", "wxyz"), ("aabb", "xxyy")]
)
def test_labels_with_nothing_to_tell_apart_have_no_score(words, labels):
    vectors = np.random.default_rng(0).normal(size=(2, 4, 3))
    assert scores_of(vectors, list(labels), list(words)) == {}


def test_many_items_are_sampled_and_searched_in_blocks(monkeypatch):
    vectors, labels = np.random.default_rng(0).normal(size=(2, 90, 5)), np.arange(90) % 3
    whole = scores_of(vectors, labels)
    monkeypatch.setattr("core.studies.layer_measures.MAX_QUERIES", 30)
    monkeypatch.setattr(neighbours, "_BLOCK_VALUES", 700)
    part = scores_of(vectors, labels)
    assert len(part["items"]) == 30
    np.testing.assert_array_equal(part["hits"], whole["hits"][:, part["items"]])
