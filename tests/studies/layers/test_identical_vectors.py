"""A decoder gives one vector to a word that opens every sentence, whatever follows it."""

import numpy as np
import pytest

from core import analyse_layers, compare_models, tables
from core.measures.similarity import is_constant
from core.studies.layers import sentences
from tests.support.helpers import write_table


@pytest.fixture
def same_opening(tmp_path):
    endings = ["is wide", "has a long and slow bend", "froze", "ran dry", "is very deep", "rose"]
    rows = [
        {"word": "The", "context": f"The river {ending}.", "label": "ab"[at % 2]}
        for at, ending in enumerate(endings)
    ]
    return write_table(tmp_path / "same.csv", rows)


def test_there_is_no_best_layer_and_a_note_says_why(same_opening, tiny):
    result = analyse_layers(same_opening, tiny("gpt2"))
    answer = result.to_json()
    assert (answer["best_layers"], answer["nmi"]) == ([], None)
    assert any("vectors are identical in layers 1–" in note for note in answer["notes"])
    assert ["identical" in line for line in sentences.summary(result)[1:]] == [True] * 3
    assert "identical" in sentences.ranks(result, [1, 2], 3)
    assert tables(result)["unbiased"]["unbiased"].isna().all()


def test_a_comparison_notes_it_only_for_the_decoder(same_opening, tiny):
    notes = compare_models(same_opening, [tiny("gpt2"), tiny("bert")]).to_json()["notes"]
    assert [note.partition(":")[0] for note in notes if "identical" in note] == ["tiny-gpt2"]


def test_rounding_noise_is_not_variation_but_a_small_difference_is():
    rows = np.tile(np.float32([3000, -2, 0.5]), (5, 1))
    assert is_constant(rows * np.float32(1 + 2e-7 * np.arange(5))[:, None])
    rows[2, 1] += 0.1
    assert not is_constant(rows)
