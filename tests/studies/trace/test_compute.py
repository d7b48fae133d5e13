import json

import numpy as np
import pytest
import torch
import transformers as hf

import core
from core import LayerscopeError
from core.models.lenses import fitting
from core.store.manifest import split_command
from core.studies.trace import sentences
from core.studies.trace.result import readable
from tests.support import language_models
from tests.support.commands import run_command

TEXT = "The river ran by the old"
pytestmark = pytest.mark.usefixtures("short_fit")


@pytest.fixture
def short_fit(monkeypatch):
    monkeypatch.setattr(fitting, "FIT_TOKENS", dict.fromkeys(fitting.FIT_TOKENS, 1500))


def top_five(result, lens, layer):
    table = result.predictions(lens)
    return table[table["layer"] == layer]["probability"].to_numpy().reshape(len(result.tokens), -1)


def assert_top_five(result, lens, layer, logits):
    expected = logits.softmax(-1).sort(descending=True).values[:, :5]
    np.testing.assert_allclose(top_five(result, lens, layer), expected, atol=1e-4)


def plain(folder, loader=hf.AutoModelForCausalLM, text=TEXT):
    model = loader.from_pretrained(folder, attn_implementation="eager").requires_grad_(False)
    return model, hf.AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt")["input_ids"]


@pytest.mark.parametrize("family", ["gpt2", "llama", "gemma2", "opt", "gpt_neox"])
def test_at_the_last_layer_both_lenses_give_a_decoders_own_output(family, with_head):
    result, (model, ids) = core.trace_sentence(TEXT, with_head(family)), plain(with_head(family))
    for lens in ("fitted", "logit"):
        assert_top_five(result, lens, result.depth, model(ids).logits[0])
        assert result.reliability(lens)["kl"].iloc[-1] == 0


def test_the_logit_lens_ranks_attention_and_skips_agree_with_plain_transformers(with_head):
    result = core.trace_sentence(TEXT, with_head("gpt2"), lens="logit", follow="bank")
    model, ids = plain(with_head("gpt2"))
    output = model(ids, output_hidden_states=True, output_attentions=True)
    word, last = result.facts["followed"]["bank"], ids.shape[1] - 1
    for layer in range(1, result.depth):
        logits = model.lm_head(model.transformer.ln_f(output.hidden_states[layer][0]))
        assert_top_five(result, "logit", layer, logits)
        rank = 1 + (logits[-1] > logits[-1, word]).sum()
        assert result.course("logit", last, word)["rank"][layer] == rank
        attention = output.attentions[layer - 1][0].movedim(1, 0)
        np.testing.assert_allclose(result.attention[:, layer - 1], attention, atol=1e-3)
        with model.transformer.h[layer - 1].register_forward_hook(lambda _, given, out: given[0]):
            without = model(ids).logits[0, -1].softmax(-1)[word]
        assert np.isclose(result.course("skipped", last, word)["probability"][layer], without, 1e-3)


@pytest.mark.parametrize("family", ["bert", "albert", "modernbert"])
def test_a_masked_model_predicts_each_token_when_it_is_hidden(family, with_head):
    result = core.trace_sentence("The ___ ran by", with_head(family))
    model, ids = plain(with_head(family), hf.AutoModelForMaskedLM, "The [MASK] ran by")
    hidden, inner = ids.repeat(ids.shape[1], 1), range(1, ids.shape[1] - 1)
    hidden[inner, inner] = ids[0, result.main_position]
    assert result.tokens["label"][result.main_position] == "___"
    assert_top_five(result, "fitted", result.depth, model(hidden).logits.diagonal().T)


@pytest.mark.parametrize(
    ("family", "changes"),
    [("bert", {}), ("llama", {}), ("modernbert", {"classifier_pooling": "mean"})],
)
def test_a_classifier_labels_the_text_up_to_each_token(family, changes, tmp_path):
    folder = language_models.save_served("classifier", tmp_path, family, **changes)
    result = core.trace_sentence("the river ran", folder, follow="MUSIC")
    for text in ("the river", "the river ran"):
        model, ids = plain(folder, hf.AutoModelForSequenceClassification, text)
        position, expected = ids.shape[1] - 1 - (family != "llama"), model(ids).logits[0].softmax(0)
        music = result.course("logit", position, 3)
        assert music["label"].iloc[-1] == "music"
        assert np.isclose(music["probability"].iloc[-1], expected[3], atol=1e-4)
        weights = result.attention[position]
        assert np.allclose(weights.sum(axis=-1), 1, atol=5e-3)
        assert np.count_nonzero(weights.sum(axis=(0, 1))) == ids.shape[1]


def test_a_token_classifier_labels_each_token_and_several_labels_need_not_sum_to_one(tmp_path):
    folder = language_models.save_served("token classifier", tmp_path / "tags")
    model, ids = plain(folder, hf.AutoModelForTokenClassification)
    assert_top_five(core.trace_sentence(TEXT, folder), "fitted", 5, model(ids).logits[0])
    kind = {"problem_type": "multi_label_classification"}
    folder = language_models.save_served("classifier", tmp_path / "several", **kind)
    model, ids = plain(folder, hf.AutoModelForSequenceClassification)
    expected = model(ids).logits[0].sigmoid().sort(descending=True).values
    found = top_five(core.trace_sentence(TEXT, folder), "fitted", 5)[0]
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_the_fitted_lens_is_closer_on_held_out_text_and_is_fitted_once(with_head, monkeypatch):
    result = core.trace_sentence(TEXT, with_head("gpt2"))
    fitted, logit = (result.reliability(lens)["kl"][:-1] for lens in ("fitted", "logit"))
    assert (fitted < logit).all()
    monkeypatch.setattr(fitting, "fit", None)
    other = core.trace_sentence("Another one", with_head("gpt2"))
    assert other.reliability("fitted").equals(result.reliability("fitted"))


def test_the_divergence_is_that_of_torch():
    own, other = torch.randn(2, 4, 9, generator=torch.Generator().manual_seed(0)).log_softmax(-1)
    expected = torch.nn.functional.kl_div(other, own, reduction="none", log_target=True).sum(-1)
    torch.testing.assert_close(fitting.divergence(own, other), expected)


def test_the_command_fits_on_a_corpus_and_repeats_itself(with_head, prose):
    command = ["trace", "--model", str(with_head("gpt2")), "--corpus", str(prose), "--json"]
    found = json.loads(run_command(*command, "--", "-5 degrees").stdout)
    assert [one["layer"] for one in found["layers"]] == [1, 2, 3, 4, 5]
    assert np.shape(found["layers"][0]["predictions"]) == (len(found["tokens"]), 5)
    result = core.open_result(found["id"])
    assert (
        "".join(found["tokens"]) == "-5 degrees" and result.manifest["input"]["name"] == "prose.txt"
    )
    assert result.id in run_command(*split_command(result.manifest["command"])[1:]).stdout


def test_tokens_are_readable_in_any_script(with_head):
    result = core.trace_sentence("a 語\n", with_head("gpt2"))
    assert result.tokens["label"].tolist()[-4:] == ["語 1/3", "語 2/3", "語 3/3", "↵"]
    assert not result.words["label"].str.contains("\ufffd").any()
    assert not result.words.reset_index().duplicated(["position", "label"]).any()
    assert list(map(sentences.percent, [0.996, 0.07, 4.2e-6])) == ["100%", "7.0%", "0.00042%"]
    assert list(map(readable, [" a b", "  ", "\x00", ""])) == ["a b", "␣␣", "‹0›", "∅"]


def test_bad_input_is_refused_with_its_cause(with_head, tmp_path):
    reranker = language_models.save_served("reranker", tmp_path)
    for arguments, cause in (
        ({"text": " "}, "empty"),
        ({"text": "river " * 60}, "a trace takes 1 to"),
        ({"corpus": ["one text", "and another"]}, "passages"),
        ({"model": reranker}, "is a reranker"),
    ):
        with pytest.raises(LayerscopeError, match=cause):
            core.trace_sentence(**{"text": TEXT, "model": with_head("gpt2")} | arguments)


@pytest.mark.real
def test_an_answer_settles_in_a_trained_model_and_none_in_an_untrained_one():
    text, model = "One, two, three, four,", "distilbert/distilgpt2"
    result = core.trace_sentence(text, model)
    assert "“five”" in sentences.summary(result)[0] and result.to_json()["settles"][-1]
    assert not any(core.trace_sentence(text, f"untrained:{model}").to_json()["settles"])
