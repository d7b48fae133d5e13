import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import NearestNeighbors

from core.measures.labels import labelling
from core.measures.representations import Representations
from core.measures.selection import Contest, cheapest_tied, highest, standings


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


def test_a_score_is_the_share_of_neighbours_with_the_label():
    labels = np.arange(120) % 4
    neighbours = separated(labels, [0, 1, 3])
    contest = Contest(neighbours, coded(labels), 0)
    expected = (labels[neighbours] == labels[:, None]).mean(axis=(1, 2))
    np.testing.assert_allclose(contest.scores, expected)
    assert contest.chance == pytest.approx(29 / 119, abs=0.005)
    assert contest.tied.tolist() == [False, False, True]


def test_with_random_labels_the_winners_interval_includes_chance(unrelated):
    generator, corrected, flattered, excess = np.random.default_rng(1), [], [], []
    for seed in range(40):
        contest = Contest(unrelated, coded(generator.permutation(120) % 4), seed)
        ranked = standings(contest, highest)
        winner = contest.interval(ranked.shares[ranked.order[0]])
        corrected.append(winner.low <= contest.chance <= winner.high)
        flattered.append(contest.interval(contest.shares[ranked.order[0]]).low > contest.chance)
        excess.append(winner.value - contest.chance)
    assert np.mean(corrected) >= 0.9 and abs(np.mean(excess)) < 0.005
    assert np.mean(flattered) > 0.7  # What the correction is for.


def test_a_clear_winner_keeps_its_score_and_the_others_theirs():
    labels = np.arange(120) % 4
    contest = Contest(separated(labels, [1, 4, 0]), coded(labels), 0)
    ranked = standings(contest, cheapest_tied(np.array([1, 2, 3]), np.zeros(3, bool)))
    assert ranked.order == [1, 0, 2] and ranked.beats_chance
    np.testing.assert_allclose(np.mean(ranked.shares, axis=1), contest.scores)


def test_of_tied_candidates_the_cheapest_comes_first_and_then_a_preferred_one():
    labels = np.arange(120) % 4
    good, poor = separated(labels, [3, 0])
    contest = Contest(np.array([good, poor, good, good]), coded(labels), 0)
    costs = np.array([9, 1, 5, 5])
    assert standings(contest, cheapest_tied(costs, np.zeros(4, bool))).order == [2, 0, 3, 1]
    assert standings(contest, cheapest_tied(costs, np.arange(4) == 3)).order[0] == 3


def test_a_difference_is_resampled_in_pairs():
    labels = np.arange(120) % 4
    contest = Contest(separated(labels, [2]), coded(labels), 0)
    (shares,) = contest.shares
    found, alone = contest.difference(shares, shares - 0.01), contest.interval(shares)
    assert (found.low, found.high) == pytest.approx((0.01, 0.01))
    assert alone.high - alone.low > 0.05
