import pytest

from core import analyse_layers, open_result, prune_model, rank_embeddings
from core.jobs import records
from core.studies.depth import sentences
from core.studies.registry import STUDIES
from pages.widgets import jobs
from pages.widgets.page import frame
from pages.widgets.page.screens import first_of
from pages.widgets.studies import depth, trace
from tests.support.helpers import write_table

FOLDER = "A new folder for the model"


def started(owner):
    owner.press("Start")
    return records.list_jobs()[0].request["arguments"]


@pytest.mark.parametrize("is_projected", [False, True])
def test_a_ranking_leads_to_shrinking_its_model_on_its_table(
    is_projected, owner, tiny, rows, tmp_path
):
    posts = [
        {"Note": f"{row['context']} {end}", "Other": "the same", "Team": row["label"]}
        for row in rows
        for end in ("", " ".join(reversed(row["context"].split())))
    ]
    table = write_table(tmp_path / "posts.csv", posts)
    result = rank_embeddings(table, tiny("bert"), columns={"text": "Note", "label": "Team"})
    choice = result.candidates.query("projection == @is_projected and layer > 2").index[0]
    owner.open(f"ranking-models?result={result.id}&choice={choice}")
    owner.set(FOLDER, str(tmp_path / "winner"))
    owner.press("Make it smaller and faster")
    owner.work_on_job()
    assert owner.test.title[0].value == "Make a model smaller"
    owner.open("pruning-new")
    assert ("not used as a test" in owner.text) == is_projected
    asked = started(owner)
    assert (asked["model"], asked["corpus"]) == (str(tmp_path / "winner"), [str(table)])
    assert asked["columns"] == {"text": "Note"} and not (is_projected and asked["test"])


def test_a_smaller_model_leads_to_a_sentence_in_both(
    owner, with_head, prose, tmp_path, monkeypatch
):
    result, gone = prune_model(prose, with_head("gpt2"), most=1, sample=128), []
    monkeypatch.setattr(frame, "go", lambda *where: gone.append(where))
    owner.open(f"pruning-smaller?result={result.id}")
    owner.set(FOLDER, str(tmp_path / "small"))
    owner.press("Follow a sentence in both models")
    assert not gone
    owner.work_on_job()
    ((screen, query),) = gone
    assert screen == first_of("trace") and (tmp_path / "small" / "config.json").exists()
    assert (query["model"], query["model2"]) == (str(with_head("gpt2")), str(tmp_path / "small"))
    owner.press("Follow a sentence in both models")
    assert len(gone) == 2 and len(records.list_jobs()) == 1


def test_labelled_layers_lead_to_a_ranking_of_the_same_table(owner, tiny, text_table):
    owner.open(f"layers-heatmaps?result={analyse_layers(text_table, tiny('bert'), unit='text').id}")
    owner.press("Choose an embedding for this data")
    owner.open("ranking-new")
    assert f"Using {text_table.name}" in owner.text and "40 rows, 4 labels" in owner.text


@pytest.mark.parametrize("study", sorted(STUDIES.keys() - {"ranking", "pruning"}))
def test_every_other_study_offers_a_visitor_a_next_screen(study, visitor):
    visitor.open(first_of(study).path)
    assert [one for one in visitor.test.main.page_link if one.label.startswith("Next: ")]


def test_a_sweep_leads_to_the_ablation_of_the_model_that_it_names(owner, monkeypatch):
    owner.open("depth-sweeps")
    assert "3 encoder layers and 11 decoder layers" in owner.lead
    result, asked = open_result(owner.parameters["result"]), []
    monkeypatch.setattr(jobs, "start", lambda title, settings: asked.append(settings.cell))
    monkeypatch.setattr(frame, "go", lambda *where: None)
    monkeypatch.setitem(vars(result.stored), "in_gallery", False)
    depth.measure_best(result)
    assert asked == ["3x11:post:de-en:seed0"]


def test_a_sweep_that_loses_to_copying_names_no_best_model(owner):
    owner.open("depth-sweeps")
    result = open_result(owner.parameters["result"])
    result.pairs["de-en"]["copy_bleu"] = 50
    assert "no de-en model beats simply copying" in sentences.best(result, "de-en")


def test_an_embedder_is_followed_on_a_short_text_of_the_users(tiny, texts, tmp_path):
    rows = [{"text": f"{text} {text}"} for text in texts] + [{"text": "The loan is in the bank"}]
    result = prune_model(write_table(tmp_path / "posts.csv", rows), tiny("bert"), most=1)
    assert trace.short_text_of(result) == "The loan is in the bank"
