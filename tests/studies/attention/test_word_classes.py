import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import NearestNeighbors

from core import open_result
from core.studies.attention.analysis import paired_maps
from core.studies.attention.analysis.word_classes import (
    ClassAgreement,
    class_agreement,
    same_tag_nearby,
)
from core.studies.attention.settings import WINDOWS

SEMCOR = "attention-a38503a6ac44"


def test_each_word_is_scored_on_ten_neighbours_or_as_many_as_share_its_tag():
    places = np.random.default_rng(0).normal(size=(44, 2))
    tags = np.array([0] * 20 + [1] * 20 + [2] * 3 + [3])
    nearest = tags[NearestNeighbors(n_neighbors=10).fit(places).kneighbors(return_distance=False)]
    expected = [np.mean(nearest[n, : 10 if n < 40 else 2] == tags[n]) for n in range(43)]
    np.testing.assert_allclose(same_tag_nearby(places, tags), [*expected, np.nan])


def test_random_maps_seldom_beat_chance_and_a_sorted_one_does():
    tags, leads = np.arange(200) % 5, []

    def lead(places):
        shares = pd.DataFrame({"attention": same_tag_nearby(places, tags), "chance": 39 / 199})
        return ClassAgreement(shares, 1).lead_over("chance")

    for seed in range(60):
        leads.append(lead(np.random.default_rng(seed).normal(size=(200, 2))))
    assert sum(abs(value) > margin for value, margin in leads) <= 5
    sorted_map = np.random.default_rng(0).normal(size=(200, 2)) + 30 * tags[:, None]
    assert lead(sorted_map)[0] == pytest.approx(160 / 199)


def test_attention_is_set_against_the_best_window_of_counts_whichever_is_shown():
    result = open_result(SEMCOR)
    shown = {w: paired_maps.draw(result, result.top_words, None, w, (0, 1)) for w in WINDOWS}
    scores = {}
    for window, paired in shown.items():
        words = paired.counts.points.query("tag not in ('', 'PUNCT')")
        shares = same_tag_nearby(words[["x", "y"]].to_numpy(), pd.factorize(words["tag"])[0])
        scores[window] = np.nanmean(shares)
    assert max(scores.values()) > min(scores.values()) + 0.1
    for classes in map(class_agreement, shown.values()):
        assert classes.window == max(scores, key=scores.get)
        assert classes.shares["counts"].mean() == pytest.approx(max(scores.values()))
