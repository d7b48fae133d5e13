"""The saved folder in plain transformers, and a prompt against its `generate`."""

import json

import pytest
import torch
import transformers as hf

from core import LayerscopeError, make_gallery, prune_model, save_model
from core.progress import silent
from core.studies.pruning import sentences
from core.studies.takeaways import try_prompt
from tests.support import language_models
from tests.support.commands import run_command
from tests.support.corpora import CHAT_TEMPLATE
from tests.support.language_models import ENCODERS, held_out_perplexity, loader_of


@pytest.fixture
def dropping(choosing, prose):
    return lambda folder, *layers: prune_model(prose, folder, sample=128, most=choosing(*layers))


@pytest.mark.parametrize("family", ["llama", "gemma2", "bert", "albert"])
def test_the_folder_has_the_measured_perplexity_and_generates(
    family, with_head, dropping, tmp_path
):
    result, folder = dropping(with_head(family), 2, 5), tmp_path / "saved"
    done = run_command("save-model", result.id, "--drop", 2, "--to", folder, "--json")
    assert json.loads(done.stdout) == {"folder": str(folder), "layers": [1, 3, 4]}, done.stderr
    model, report = loader_of(family).from_pretrained(folder, output_loading_info=True)
    assert not any(report.values()) and model.config.num_hidden_layers == 3
    step = result.step(2)
    assert held_out_perplexity(model, result) == pytest.approx(step["perplexity"], rel=1e-4)
    assert model.num_parameters() == step["parameters"]
    assert step["repair"] == "refitted" or step["perplexity"] == step["unrepaired"]
    assert len({file.stat().st_mode for file in folder.iterdir()}) == 1
    card = (folder / "README.md").read_text("utf-8")
    assert (
        "3 of 5 layers kept; layers 2, 5 dropped" in card
        and "count from 1" in card
        and "not task accuracy" in card
    )

    tokenizer = hf.AutoTokenizer.from_pretrained(folder)
    assert tokenizer.tokenize("[SEP]") == ["[SEP]"]
    if family not in ENCODERS:
        prompt = tokenizer("\nThe bank", return_tensors="pt").input_ids
        cached, uncached = (
            model.generate(prompt, max_new_tokens=30, use_cache=c) for c in (True, False)
        )
        assert torch.equal(cached, uncached)
        if family == "llama":
            answers = try_prompt(result.id, "The bank", 2, silent)
            assert answers["smaller"] == tokenizer.decode(cached[0, 1:], skip_special_tokens=True)
            assert answers["whole"] != answers["smaller"]


def test_an_encoder_fills_a_blank(with_head, dropping):
    result = dropping(with_head("bert"), 2)
    expected = hf.pipeline("fill-mask", str(with_head("bert")))("The [MASK] was closed.")
    words = " | ".join(option["token_str"] for option in expected)
    assert (
        try_prompt(result.id, "The ___ was closed.", 1, silent)["whole"]
        == f"The [{words}] was closed."
    )
    with pytest.raises(LayerscopeError, match="with ___ once"):
        try_prompt(result.id, "No blank.", 1, silent)


@pytest.mark.parametrize(
    ("family", "changes", "layer"),
    [("gpt2", {"scale_attn_by_inverse_layer_idx": True}, 2), ("modernbert", {}, 1)],
)
def test_blocks_that_depend_on_their_place_are_not_saved(
    family, changes, layer, dropping, tmp_path
):
    result = dropping(language_models.save(family, tmp_path / "model", **changes), layer)
    with pytest.raises(LayerscopeError, match="according to their place in the model"):
        save_model(result, tmp_path / "out" / "saved", drop=1)
    assert not (tmp_path / "out").exists()


def test_layers_that_share_a_block_are_said_to_be_all_alike(with_head, prose):
    result = prune_model(prose, with_head("albert"), sample=128)
    assert "makes no difference which" in sentences.layer_costs(result)
    assert "short, with only 16 predicted tokens" in " ".join(sentences.summary(result))


def test_the_number_to_drop_must_be_one_that_was_measured(sample, tmp_path):
    result, ranking = sample("pruning"), sample("ranking")
    refusals = {
        "a higher limit. Try --drop 2.": [result.id, "--drop", 3],
        "leaving out --choice": [result.id, "--choice", 1],
        "leaving out --drop": [ranking.id, "--drop", 1],
    }
    with pytest.raises(LayerscopeError, match="how many layers go, and not which"):
        save_model(result, tmp_path / "saved", drop=[2, 3])
    for message, arguments in refusals.items():
        done = run_command("save-model", *arguments, "--to", tmp_path / "saved")
        assert done.returncode == 2 and message in done.stderr


def test_a_published_copy_of_private_text_says_that_it_has_no_weights(
    served, split, tmp_path, monkeypatch
):
    result = prune_model(split[0], served("embedder"), sample=128, most=1, keep=1)
    assert result.step(1)["repair"] == "refitted"
    assert save_model(result, tmp_path / "advised")["layers"] == list(result.plan(1).layers)
    make_gallery(tmp_path / "site", with_text=True)
    monkeypatch.setenv("LAYERSCOPE_HOME", str(tmp_path / "other"))
    monkeypatch.setattr("core.environment.GALLERY", tmp_path / "site")
    with pytest.raises(LayerscopeError, match="without its repaired weights"):
        save_model(result.id, tmp_path / "saved", drop=1)


def test_a_model_keeps_its_type_and_its_chat_template(with_head, dropping, tmp_path):
    model = hf.AutoModelForCausalLM.from_pretrained(with_head("llama"), dtype=torch.bfloat16)
    tokenizer = hf.AutoTokenizer.from_pretrained(with_head("llama"), chat_template=CHAT_TEMPLATE)
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path / "model")
    result, folder = dropping(tmp_path / "model", 2), tmp_path / "saved"
    save_model(result, folder, drop=1)
    assert hf.AutoModelForCausalLM.from_pretrained(folder).dtype == torch.bfloat16
    assert hf.AutoTokenizer.from_pretrained(folder).chat_template == CHAT_TEMPLATE
    saved = hf.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    assert held_out_perplexity(saved, result) == pytest.approx(result.step(1)["score"], rel=1e-4)
