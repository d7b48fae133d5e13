import pytest

from core import LayerscopeError
from core.studies.attention import paired_maps, views


def test_a_word_without_partners_is_dropped_from_the_map_and_named(sample):
    result = sample("attention")
    words = tuple(map(result.words.index, ("the", "red", "fox", "old", "king", "well")))
    assert views.maps(result, words, [], 0, 1).notes[0].endswith(": well")
    with pytest.raises(LayerscopeError, match="Too few"):
        paired_maps.draw(result, words[-2:], 0, 1, (0, 1))
