import pytest

from core import list_results, open_result, prune_model
from core.jobs import records
from core.measures.groups import name_layers

FOLDER = "A new folder for the model"


@pytest.fixture
def pruned(owner, with_head, prose):
    result = prune_model(prose, with_head("gpt2"), most=2, sample=128)
    owner.open(f"pruning-smaller?result={result.id}&drop=1")
    return result


def test_a_visitor_chooses_by_quality_by_layers_or_by_perplexity(visitor):
    visitor.open("pruning-smaller")
    visitor.assert_whole_screen(1)
    result = open_result(visitor.parameters["result"])
    assert result.kind == "embedder" and f"--drop {result.advised(0.95)}" in visitor.text
    assert visitor.lead.startswith(f"Keep {12 - result.advised(0.95)} of 12 layers")
    visitor.set("keep", 100)
    assert visitor.lead.startswith("No smaller model is sure to keep 100%")
    visitor.open(f"pruning-smaller?result={result.id}&drop=6")
    assert name_layers(result.step(6)["dropped"]) in visitor.text and "--drop 6" in visitor.text
    assert "Searching the original's vectors" in visitor.text
    visitor.set("details", True)
    visitor.assert_whole_screen(2)
    assert "differ most" in visitor.test.header[-1].value and not visitor.widgets("A prompt")

    decoder = list_results().query("title.str.startswith('Pruning SmolLM2')").iloc[0]
    visitor.open(f"pruning-costs?result={decoder['id']}")
    visitor.assert_whole_screen(5)
    assert len(visitor.table("-angular-distance")) == 30 * 31 / 2
    visitor.go("pruning-smaller")
    visitor.set("budget", "perplexity")
    visitor.set("rise", 50)
    assert f"--drop {open_result(decoder['id']).most_within(0.5)}" in visitor.text
    visitor.set("rise", 1)
    assert "Dropping even one layer" in visitor.lead


def test_an_upload_leads_to_a_prompt_and_a_saved_model(owner, with_head, prose, tmp_path):
    owner.open_form("pruning-new", prose)
    owner.name_model(with_head("gpt2"))
    owner.set("Most layers to drop", 9)
    assert "from 1 to 4" in owner.texts("error")[0]
    owner.set("Most layers to drop", 2)
    owner.set("Tokens to choose by", 128)
    assert "on this CPU" in owner.text
    owner.press("Start")
    owner.finish_job()
    owner.set("details", True)
    owner.set("A prompt", "<b>The</b> bank")
    owner.press("Give it to both models")
    owner.work_on_job()
    assert all(f"{name}: <b>The</b> bank" in owner.text for name in ("original", "smaller model"))
    owner.set(FOLDER, str(tmp_path / "saved"))
    owner.press("Save the model")
    owner.work_on_job()
    assert "Saved in" in owner.text and (tmp_path / "saved" / "README.md").exists()


def test_a_typed_folder_stays_when_another_size_is_chosen(owner, pruned, tmp_path):
    owner.set(FOLDER, f'"{tmp_path / "mine"}"')
    owner.set("drop", 2)
    owner.press("Save the model")
    asked = records.list_jobs()[0].request["arguments"]
    assert (asked["to"], asked["drop"]) == (str(tmp_path / "mine"), 2)


def test_a_folder_in_use_is_refused_beside_its_field(owner, pruned, tmp_path):
    (tmp_path / "notes.txt").write_text("Mine")
    owner.set(FOLDER, str(tmp_path))
    assert "in use" in owner.texts("error")[0] and owner.widget("Save the model").disabled
    assert owner.widget("Follow a sentence in both models").disabled


def test_a_model_is_saved_once_and_each_save_keeps_its_card(owner, pruned, tmp_path, monkeypatch):
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path)
    owner.press("Save the model")
    owner.work_on_job()
    assert owner.widget("Saved").disabled
    owner.set("drop", 2)
    owner.press("Save the model")
    owner.work_on_job()
    folders = sorted((tmp_path / "layerscope").iterdir())
    assert [one.name[-8:] for one in folders] == [f"{pruned.depth - n}-layers" for n in (2, 1)]
    assert all(f"Saved in {one}." in owner.text for one in folders)
