from dataclasses import replace

import pytest

from core import LayerscopeError, open_result
from core.studies.attention import sentences, views
from core.studies.attention.analysis import paired_maps


def test_a_word_without_partners_is_dropped_from_the_map_and_named(sample):
    result = sample("attention")
    words = tuple(map(result.words.index, ("the", "red", "fox", "old", "king", "well")))
    assert views.maps(result, words, [], 0, 1).notes[0].endswith(": well")
    with pytest.raises(LayerscopeError, match="Too few"):
        paired_maps.draw(result, words[-2:], 0, 1, (0, 1))


def test_a_plane_whose_next_axis_is_nearly_as_strong_has_a_warning():
    result = open_result("attention-6d1755390004")
    paired, _ = paired_maps.without_outliers(result, result.closest_window)

    def with_shares(*shares):
        found = replace(paired.counts, analysis=replace(paired.counts.analysis, shares=shares))
        return replace(paired, attention=found, counts=found)

    assert "Axes 2 and 3" in sentences.near_ties(with_shares(0.2, 0.1, 0.095))[0]
    assert not sentences.near_ties(with_shares(0.2, 0.19, 0.1))
