from core.store import results
from core.studies import write_up
from core.studies.registry import read
from tests.support.helpers import result_id


def unfold(session):
    session.test.session_state["write-up"] = True
    session.run()
    return session.test.main.code.values


def test_the_panel_computes_nothing_while_it_is_folded(visitor, monkeypatch):
    monkeypatch.delattr(write_up, "methods_of")
    visitor.open("layers-dendrogram")
    assert not visitor.test.main.code


def test_the_panel_has_the_methods_the_screens_captions_and_the_references(visitor):
    visitor.open("layers-dendrogram?linkage=ward&groups=4")
    methods, *captions, bibtex = unfold(visitor)
    assert "(Ward, 1963)" in methods and len(captions) == len(visitor.charts)
    assert "Ward's method" in captions[0] and captions[0].count("{") == 4
    assert visitor.downloads[f"{visitor.parameters['result']}-references.bib"].strip() == bibtex


def test_a_word_excluded_from_the_map_is_in_both_captions(visitor):
    visitor.open("attention-map?without=the")
    assert all("“the”" in caption for caption in unfold(visitor)[1:3])


def test_the_methods_of_a_map_state_the_screens_choices_and_no_others(visitor):
    visitor.open(
        "attention-map?keep=content&language=en&leave=lord&top=25&window=10&head=2&without=good"
    )
    methods = unfold(visitor)[0]
    stated = (
        "25 words",
        "leaving out “lord”",
        "list of English function words",
        "within 10 tokens",
    )
    assert [one for one in (*stated, "head 2", "“good”", "by choice") if one not in methods] == []
    assert not any(one in methods for one in ("300", "over the heads", "20 and 40", "Up to"))


def test_the_methods_state_the_chosen_parts_of_speech(visitor):
    visitor.open(f"attention-pairs?result={result_id('semcor, 3,649 steps')}&keep=tags&tags=NOUN")
    assert "most often tagged NOUN." in unfold(visitor)[0]


def test_the_methods_state_the_chosen_tree_and_groups(visitor):
    visitor.open("layers-heatmaps?linkage=ward&groups=7")
    methods = unfold(visitor)[0]
    assert "grouped by Ward's method" in methods and methods.count("cut into") == 1
    assert "cut into 7 groups" in methods


def test_the_methods_of_a_words_uses_state_its_layer_and_clusters():
    result = read(next(one for one in results.scan()[0] if one.study == "senses"))
    found = result.clustering(result.words[-1], 1, 5)
    methods = write_up.methods_of(result, found).paragraph
    assert f"“{found.word}” in layer 1, cut into 5 clusters" in methods
    assert "is reported" not in methods
