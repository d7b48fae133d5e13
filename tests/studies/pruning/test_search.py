from itertools import islice

import numpy as np
import pytest

from core import LayerscopeError
from core.inputs.corpora import read_corpus
from core.studies.pruning import plan, search


def test_each_rule_takes_the_layers_that_it_finds_most_alike():
    places = np.array([0, 5, 6, 9, 9.5, 12, 20])
    measures = {
        "influence": np.array([0.5, 0.1, 0.3, 0.05, 0.25, 0.8]),
        "cka": np.array([0.99, 0.1, 0.2, 0.3, 0.4, 0.98]),
        "distance": np.abs(places - places[:, None]),
    }
    assert search.by_rules(measures, 2) == {"influence": (2, 4), "distance": (4, 5), "cka": (1, 6)}


def test_the_greedy_search_avoids_two_layers_that_stand_in_for_each_other():
    tried = []

    def loss(layers):
        tried.append(layers)
        return sum(layers) / 10 + 5 * ({1, 2} <= set(layers))

    assert list(islice(search.greedy(loss, 12), 3)) == [(1,), (1, 3), (1, 3, 4)]
    assert sum(len(layers) == 2 for layers in tried) == search.RETRIED


def test_random_choices_spare_the_ends_while_they_can():
    assert {layer for layers in search.at_random(6, 3, 0) for layer in layers} == {2, 3, 4, 5}
    assert {len(set(layers)) for layers in search.at_random(6, 5, 0)} == {5}
    assert search.deepest(6, 2) == (4, 5)


def test_no_text_is_both_calibration_and_held_out(tmp_path):
    (path := tmp_path / "a.txt").write_text(
        " ".join(f"w{n}" for n in range(1024)) + " again" * 9000
    )
    texts = plan.draw_passages(read_corpus([path]), 512, 0)
    assert texts.length == 64 and len(texts.calibration) == len(texts.held_out) == 8
    assert not set(" ".join(texts.calibration).split()) & set(" ".join(texts.held_out).split())
    path.write_text("Too short. " * 10)
    with pytest.raises(LayerscopeError, match="has 30 tokens"):
        plan.draw_passages(read_corpus([path]), 512, 0)
