from core import list_results, open_result
from core.measures.groups import name_layers


def test_a_visitor_chooses_by_quality_by_layers_or_by_perplexity(visitor):
    visitor.open("pruning-smaller")
    visitor.assert_whole_screen(2)
    result = open_result(visitor.parameters["result"])
    assert result.kind == "embedder" and f"--drop {result.advised(0.95)}" in visitor.text
    visitor.set("keep", 100)
    assert visitor.lead.startswith("No smaller model is shown to keep 100%")
    visitor.open(f"pruning-smaller?result={result.id}&drop=6")
    assert name_layers(result.step(6)["dropped"]) in visitor.text and "--drop 6" in visitor.text
    assert "index that the whole model built" in visitor.text and not visitor.widgets("A prompt")

    decoder = list_results().query("title.str.startswith('Pruning SmolLM2')").iloc[0]
    visitor.open(f"pruning-costs?result={decoder['id']}")
    visitor.assert_whole_screen(5)
    assert len(visitor.table("-angular-distance")) == 30 * 31 / 2
    visitor.go("pruning-smaller")
    visitor.set("budget", "perplexity")
    visitor.set("rise", 50)
    assert f"--drop {open_result(decoder['id']).most_within(0.5)}" in visitor.text
    visitor.set("rise", 1)
    assert "No layer can go" in visitor.lead


def test_an_upload_leads_to_a_prompt_and_a_saved_model(owner, with_head, prose, tmp_path):
    owner.open_form("pruning-new", prose)
    owner.set("Hugging Face name, or a folder", str(with_head("gpt2")))
    owner.set("Most to drop", 9)
    assert "from 1 to 4" in owner.texts("error")[0]
    owner.set("Most to drop", 2)
    owner.set("Tokens", 128)
    assert "on this CPU" in owner.text
    owner.press("Start")
    owner.finish_job()
    owner.go("pruning-smaller")
    owner.set("A prompt", "<b>The</b> bank")
    owner.press("Give it to both models")
    owner.work_on_job()
    assert all(f"The {name} model: <b>The</b> bank" in owner.text for name in ("whole", "smaller"))
    owner.set("Save the model in the new folder", str(tmp_path / "saved"))
    owner.press("Save the model")
    owner.work_on_job()
    assert "Saved the model" in owner.text and (tmp_path / "saved" / "README.md").exists()
