"""The answers that a Layers result leads with."""

import numpy as np
import pytest

from core import analyse_layers, charts, open_result
from core.studies.layers import sentences, views
from tests.support import plain
from tests.support.helpers import result_id, write_table

pytestmark = pytest.mark.usefixtures("quick_kmeans")


def test_the_json_has_the_default_groups_unbiased_cka_and_neighbours(sample):
    result = sample("layers")
    found, vectors = result.to_json(), [result.word_vectors(n).to_numpy(float) for n in (1, 2, 3)]
    assert found["unbiased"][0][2] == pytest.approx(plain.unbiased_cka(vectors[0], vectors[2]))
    first_two_are_closer = found["unbiased"][0][1] > found["unbiased"][1][2]
    assert found["groups"] == ([[1, 2], [3]] if first_two_are_closer else [[1], [2, 3]])
    assert found["best_layers"][0] == 1 + np.argmax(found["neighbours"])
    assert {"neighbours", "nmi", "dendrogram-adjacent", "trees-compared"} <= set(charts(result))


def test_senses_from_a_coin_flip_are_said_to_be_at_chance(tiny, table, rows):
    generator = np.random.default_rng(0)
    uses = [
        {
            "word": word,
            "context": f"{row['word']} {other['word']} {word}",
            "label": f"{word}-{generator.integers(2)}",
        }
        for word in ("water", "people", "house")
        for row, other in zip(rows[:20], rows[20:], strict=True)
    ]
    result = analyse_layers(write_table(table, uses), tiny("bert"))
    found = result.to_json()
    assert np.mean(found["neighbours"]) == pytest.approx(0.5, abs=0.06)
    assert sorted(found["best_layers"]) == [1, 2, 3]
    assert sentences.best_layer(result).startswith("No layer separates the labels")
    assert sum("within each word" in note or "above chance" in note for note in found["notes"]) == 2
    assert "senses" in views.best_layer(result, result.stack.cut()).warnings[0]


def test_a_note_counts_the_words_that_have_no_possible_neighbour(tiny, table, rows):
    labelled = [row | {"label": f"only {n}" if n < 7 else str(n % 2)} for n, row in enumerate(rows)]
    notes = analyse_layers(write_table(table, labelled), tiny("bert")).to_json()["notes"]
    assert any(f"on {len(rows) - 7} of the {len(rows)} labelled words" in note for note in notes)


def test_berts_last_layer_is_not_grouped_with_its_first_but_wards_method_is_warned_of():
    result = open_result(result_id("bert-base-cased on wordnet4"))
    assert [n for group in result.to_json()["groups"] for n in group] == list(range(1, 13))
    ward = result.stack.cut("ward")
    assert {1, 12} <= set(ward.groups[0])
    assert "not adjacent" in views.groups(result, ward, 0).warnings[0]


def test_gpt2s_best_layer_is_a_late_one():
    assert min(open_result(result_id("gpt2 on wordnet4")).best_layers) >= 8
