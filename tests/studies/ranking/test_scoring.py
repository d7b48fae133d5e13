import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import NearestNeighbors

from core.measures.labels import labelling
from core.measures.representations import Representations
from core.studies.ranking.scoring import score
from core.tasks.labels import Labels


def coded(labels):
    return labelling(Representations([], pd.Series(labels).astype(str)))


def neighbours_of(points):
    return NearestNeighbors(n_neighbors=10).fit(points).kneighbors(return_distance=False)


@pytest.fixture(scope="module")
def unrelated():
    """The neighbours of 120 items in 150 spaces that have nothing to do with each other."""
    spaces = np.random.default_rng(0).normal(size=(150, 120, 4))
    return np.array([neighbours_of(points) for points in spaces])


def separated(labels, gaps, seed=0):
    generator = np.random.default_rng(seed)
    noise = generator.normal(size=(len(gaps), len(labels), 4))
    return np.array(
        [neighbours_of(n + gap * np.eye(4)[labels]) for n, gap in zip(noise, gaps, strict=True)]
    )


def ranked(neighbours, labels, costs=None, usual=0, seed=0):
    places = np.arange(len(neighbours))
    candidates = {"model": 0, "layer": 1, "cost": costs or 1, "usual": places == usual}
    table = pd.DataFrame(candidates).assign(form="standardised", projection=False)
    return score(Labels(coded(labels), seed), table, neighbours, {"tfidf": neighbours[0]}, seed)


def test_a_score_is_the_share_of_neighbours_with_the_label_and_a_clear_winner_keeps_it():
    labels = np.arange(120) % 4
    neighbours = separated(labels, [1, 4, 0])
    table, facts = ranked(neighbours, labels, costs=[1, 2, 3])
    expected = (labels[neighbours] == labels[:, None]).mean(axis=(1, 2))
    assert table.index.tolist() == [1, 0, 2] and table["tied"].tolist() == [True, False, False]
    np.testing.assert_allclose(table.sort_index()[["score", "uncorrected"]].T, [expected] * 2)
    assert facts["baselines"]["chance"] == pytest.approx(29 / 119, abs=0.005)
    assert facts["first_over_usual"]["value"] == pytest.approx(expected[1] - expected[0])


def test_with_random_labels_the_winners_interval_includes_chance(unrelated):
    generator, winners = np.random.default_rng(1), []
    for seed in range(20):
        table, facts = ranked(unrelated, generator.permutation(120) % 4, seed=seed)
        winner = table.nlargest(1, "uncorrected")[["score", "low", "high", "uncorrected"]]
        winners.append(winner - facts["baselines"]["chance"])
    above = pd.concat(winners)
    assert ((above["low"] <= 0) & (above["high"] >= 0)).mean() >= 0.9
    assert abs(above["score"].mean()) < 0.01 and above["uncorrected"].mean() > 0.03


def test_of_tied_candidates_the_cheapest_comes_first_and_then_a_usual_one():
    labels = np.arange(120) % 4
    good, poor = separated(labels, [3, 0])
    neighbours, costs = np.array([good, poor, good, good]), [9, 1, 5, 5]
    assert ranked(neighbours, labels, costs)[0].index.tolist() == [2, 0, 3, 1]
    assert ranked(neighbours, labels, costs, usual=3)[0].index[0] == 3


def test_a_cheaper_candidate_is_not_chosen_just_because_it_is_not_shown_to_be_worse():
    labels = np.arange(40) % 4
    neighbours = separated(labels, [2.6, 2.0], seed=1)
    table, _ = ranked(neighbours, labels, costs=[9, 1])
    assert table["gain_low"][1] < -0.02 < 0 < table["gain_high"][1]
    assert table.index[0] == 0 and not table["tied"][1]
