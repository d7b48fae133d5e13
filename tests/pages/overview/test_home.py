import json

import pytest

from core import analyse_layers
from core.gallery import summaries
from core.store.results import scan
from pages.widgets.page.screens import SECTIONS, form_of
from tests.support.helpers import result_id


@pytest.mark.parametrize("study", SECTIONS)
def test_each_answer_leads_to_a_screen_that_says_the_same_and_to_its_form(visitor, study):
    visitor.open("")
    visitor.assert_whole_screen(len(SECTIONS))
    answer = summaries.answer(summaries.example(scan()[0], study)).sentence
    assert answer in visitor.text and visitor.links(form_of(study).path, visitor.test.main)
    visitor.open(visitor.links(SECTIONS[study].answered_on, visitor.test.main)[0])
    assert answer in visitor.lead


def test_the_three_jobs_come_first(visitor):
    visitor.open("")
    first = [one.value for one in visitor.test.main.header[:3]]
    assert first == ["Make a model smaller", "Choose an embedding", "Follow a sentence"]


def test_the_papers_six_views_are_one_click_away(visitor):
    visitor.open("")
    paths = [f"layers-{name}" for name in ("heatmaps", "dendrogram", "ranks", "pca")]
    for path in (*paths, "attention-map", "depth-sweeps"):
        assert visitor.links(path, visitor.test.main)


@pytest.mark.parametrize("path", ["", "findings"])
def test_the_overview_opens_no_result(visitor, path, monkeypatch):
    monkeypatch.delattr(summaries.registry, "read")
    visitor.open(path)
    assert visitor.lead and not visitor.texts("error")


def test_an_unfinished_sweep_is_never_the_example():
    sweep = summaries.example(scan()[0], "depth")
    sweep.manifest["cells"][0]["status"] = "pending"
    assert not summaries.example([sweep], "depth")


def test_the_app_opens_beside_a_truncated_result_and_a_newer_one(owner, tiny, table, home):
    cut, newer = (analyse_layers(table, tiny("bert"), seed=seed).id for seed in (0, 1))
    (home / "results" / cut / "dendrograms.npz").write_bytes(b"")
    (home / "results" / newer / "manifest.json").write_text(json.dumps({"format": 99}))
    owner.open("")
    owner.assert_whole_screen(len(SECTIONS))
    owner.go("results")
    assert "Update Layerscope" in owner.texts("warning")[0]
    owner.go("layers-heatmaps")
    assert "damaged" in owner.texts("error")[0]
    owner.set("result", result_id("gpt2 on wordnet4"))
    owner.assert_whole_screen(2)
