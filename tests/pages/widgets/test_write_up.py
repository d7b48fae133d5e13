from core.studies import write_up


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
