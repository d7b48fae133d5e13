import shutil

import pytest

import core
from core.jobs.resident import Resident
from core.store import results
from core.studies.registry import STUDIES
from tests.support import language_models

MARKUP = "<b>a</b> *b* ![c](http://x/y.png)"


@pytest.fixture
def in_process(monkeypatch):
    def run(_, study, settings, progress):
        return STUDIES[study].run(settings, progress, keep=False).stored

    monkeypatch.setattr(Resident, "run", run)


def test_a_visitor_follows_a_shipped_sentence_and_compares_it_with_an_untrained_model(visitor):
    visitor.open("trace-sentence")
    visitor.assert_whole_screen(charts=1)
    assert "“Paris”" in visitor.lead and "top answer from layer 10" in visitor.lead
    assert not visitor.widgets("text") and visitor.table("predictions")["reliable"].mean() > 0.8
    visitor.set("details", True)
    visitor.assert_whole_screen(charts=6)
    visitor.set("lens", "logit")
    assert "Do not rely on the grey answers" in visitor.texts("warning")[0]
    visitor.choose("beside", "untrained")
    visitor.assert_whole_screen(charts=12)
    assert visitor.lead.startswith("Different answers.") and "agree at 0 of 10" in visitor.lead
    assert not visitor.table("second-predictions")["settles"].any()
    visitor.set("position", 3)
    assert visitor.lead.count("After “el”") == 1
    visitor.set("position2", 4)
    assert "First: After “el”" in visitor.lead and "Second: After “Tower”" in visitor.lead


def test_a_typed_sentence_is_stored_only_when_it_is_kept(owner, sample, in_process):
    first = sample("trace")
    owner.open(f"trace-sentence?result={first.id}&layer=1")
    owner.set("text", "The fox sat")
    assert "layer" not in owner.parameters and "After" in owner.lead
    owner.set("details", True)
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
    assert "not found" in owner.texts("error")[0] and len(owner.charts) == 1
    monkeypatch.setattr("pages.widgets.studies.trace._download_size", lambda model: 5 * 10**8)
    owner.open(f"trace-sentence?result={first.id}&model=someone/large")
    assert "not on this machine yet" in owner.text and not owner.charts


@pytest.mark.parametrize("kind", ["embedder", "classifier"])
def test_a_link_compares_a_model_with_its_smaller_copy_on_the_prunings_text(
    kind, owner, sample, in_process, prose, tmp_path
):
    model, corpus = language_models.save_served(kind, tmp_path / "whole"), tmp_path / "mine.txt"
    pruning = core.prune_model(shutil.copy(prose, corpus), model, most=1, sample=64)
    core.save_model(pruning, small := tmp_path / "small", drop=1)
    link = f"trace-sentence?text=the river&model={model}&beside=model&model2={small}"
    owner.open(link := f"{link}&like={pruning.id}")
    owner.assert_whole_screen(charts=2)
    assert owner.lead.startswith(("Same answer.", "Different answers."))
    assert str(tmp_path) not in owner.lead and "The lens is fitted on mine.txt." in owner.text
    assert ("An embedder predicts no words" in owner.text) == (kind == "embedder")
    owner.press("Keep as a result")
    for name in ("result", "beside"):
        kept = core.open_result(owner.parameters[name])
        assert kept.settings.corpus == [str(corpus)]
    corpus.unlink()
    other = sample("trace")
    owner.open(f"{link}&result={kept.id}")
    assert "not on this machine. The lens is fitted on everyday English." in owner.text
    owner.set("result", other.id)
    assert "like" not in owner.parameters and len(owner.charts) == 1


def test_a_link_does_not_download_a_prunings_text(owner, sample, in_process, monkeypatch):
    monkeypatch.setattr("core.inputs.catalogue.downloads.fetch", None)
    monkeypatch.setattr("core.inputs.catalogue.builds.is_built", lambda entry: entry.ships)
    shipped = next(one for one in results.scan()[0] if one.study == "pruning" and one.in_gallery)
    for like in (shipped.id, "nothing"):
        owner.open(f"trace-sentence?result={sample('trace').id}&like={like}")
        assert "The lens is fitted on everyday English." in owner.text
