from itertools import islice

import numpy as np

from core.studies.pruning import search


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


def test_every_set_is_tried_where_there_are_few():
    def loss(layers):
        return {(2, 5): 1, (3, 5): 2}.get(layers, 3)

    assert search.best(loss, {"greedy": (3, 5)}, (3,), np.arange(6.0)) == ("exhaustive", (2, 5))


def test_a_swap_undoes_an_early_choice():
    """Layer 3 is the cheapest alone, but goes badly with every other."""
    costs = np.array([9, 1.1, 1, 5, 1.2, 5, 5, 5, 5, 5, 5, 9])

    def loss(layers):
        return costs[np.array(layers) - 1].sum() + 2 * (3 in layers) + 4 * ({2, 3} <= set(layers))

    assert search.best(loss, {"greedy": (3, 5)}, (3,), costs) == ("swaps", (2, 5))


def test_evenly_spaced_layers_keep_the_last():
    assert search.evenly_spaced(12, 8) == (1, 2, 4, 5, 7, 8, 10, 11)
    sizes = [(depth, count) for depth in range(2, 41) for count in range(1, depth)]
    assert all(len(search.evenly_spaced(*size)) == size[1] for size in sizes)
