import pytest

import core
from core.jobs.resident import Resident
from core.studies.registry import STUDIES

MARKUP = "<b>a</b> *b* ![c](http://x/y.png)"


@pytest.fixture
def in_process(monkeypatch):
    def run(_, study, settings, progress):
        return STUDIES[study].run(settings, progress, keep=False).stored

    monkeypatch.setattr(Resident, "run", run)


def test_a_visitor_follows_a_shipped_sentence_and_compares_it_with_an_untrained_model(visitor):
    visitor.open("trace-sentence")
    visitor.assert_whole_screen(charts=6)
    assert "“Paris”" in visitor.lead and "settles at layer" in visitor.lead
    assert not visitor.widgets("text") and visitor.table("predictions")["faithful"].mean() > 0.8
    visitor.set("lens", "logit")
    assert "blind guess" in visitor.texts("warning")[0]
    visitor.choose("beside", "untrained")
    visitor.assert_whole_screen(charts=12)
    assert (
        "no answer settles" in visitor.lead
        and not visitor.table("second-predictions")["settles"].any()
    )
    visitor.set("position", 3)
    assert visitor.lead.count("After “el”") == 2


def test_a_typed_sentence_is_stored_only_when_it_is_kept(owner, sample, in_process):
    first = sample("trace")
    owner.open(f"trace-sentence?result={first.id}&layer=1")
    owner.set("text", "The fox sat")
    assert "layer" not in owner.parameters and "After" in owner.lead
    owner.set("follow", "river")
    assert "“river”" in owner.text and "ends at rank" in owner.text
    before = len(core.list_results())
    assert "The fox sat" in owner.test.sidebar.code[0].value
    owner.set("beside", "text")
    assert owner.parameters["text2"] == "The fox sat"
    owner.set("text2", MARKUP)
    owner.assert_whole_screen(charts=12)
    assert len(core.list_results()) == before
    owner.press("Keep as a result")
    kept = [core.open_result(owner.parameters[name]).settings for name in ("result", "beside")]
    assert [one.text for one in kept] == ["The fox sat", MARKUP] and kept[0].follow == ["river"]
    assert not owner.widgets("Keep as a result") and MARKUP in owner.text


def test_a_mistake_leaves_the_boxes_in_place_and_a_link_downloads_nothing(
    owner, sample, in_process, monkeypatch
):
    first = sample("trace")
    owner.open(f"trace-sentence?result={first.id}&model=./nowhere")
    assert "not found" in owner.texts("error")[0] and owner.widget("model").value == "./nowhere"
    owner.open(f"trace-sentence?result={first.id}&beside=model&model2=./nowhere")
    assert "not found" in owner.texts("error")[0] and len(owner.charts) == 6
    monkeypatch.setattr("pages.widgets.studies.trace._download_size", lambda model: 5 * 10**8)
    owner.open(f"trace-sentence?result={first.id}&model=someone/large")
    assert "not on this machine yet" in owner.text and not owner.charts
