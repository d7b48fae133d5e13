from collections import Counter
from functools import cache

import pytest

from core.errors import LayerscopeError
from core.inputs.catalogue import word_rules
from core.inputs.catalogue.entries import entries
from core.inputs.loading import load_table
from core.store.results import scan
from core.studies.layers.result import LayersResult


def under_two_labels(word_set):
    uses = Counter(word for word, _ in {(w.word.lower(), w.label) for w in word_set.items})
    return sum(count > 1 for count in uses.values())


def test_the_starter_set_reads_whole():
    starter = load_table("starter")
    assert list(Counter(word.label for word in starter.items).values()) == [50] * 4
    assert (starter.skipped, starter.notes) == ((), ())
    assert under_two_labels(starter) >= 10


def test_the_rules_rebuild_the_sets_used_in_the_gallery(public_data, monkeypatch):
    # Parsing WordNet takes most of the time, so the three sets share one reader.
    monkeypatch.setattr(word_rules, "Lexicon", cache(word_rules.Lexicon))
    for name in ("wordnet3", "wordnet4", "yahoo-topics"):
        check_against_gallery(name)


def check_against_gallery(name):
    entry = entries()[name]
    on_it = (r for r in scan()[0] if r.study == "layers" and r.manifest["input"]["name"] == name)
    shipped = LayersResult(next(on_it))
    assert "context" not in shipped.readable_words()
    built = load_table(name)
    assert built.fingerprint == shipped.stored.manifest["input"]["hash"]
    assert shipped.readable_words()["context"].tolist() == [word.context for word in built.items]
    sizes = Counter(word.label for word in built.items)
    assert all(0.85 * goal <= sizes[label] <= goal for label, goal in entry.rule["sizes"].items())
    assert all(word.context[word.start : word.end] == word.word for word in built.items)
    assert under_two_labels(built) >= 5


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(LayerscopeError, match=r"wordnet5.*starter, wordnet3"):
        load_table("wordnet5")
