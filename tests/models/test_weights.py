"""Checkpoints that transformers would load as some other model, or refuse for an obscure reason."""

import json
import shutil

import peft
import pytest
import torch
import transformers as hf

from core import LayerscopeError
from core.models.loading import checkpoints
from core.models.plan import Plan
from core.models.running.model import Model
from core.models.running.outputs import load_whole
from core.studies.pruning.saving import save_checked
from tests.support import families
from tests.support.odd_models import change_config, change_weights, last_states, save_as

ADAPTER = json.dumps({"peft_type": "LORA", "base_model_name_or_path": "./gone"})


@pytest.fixture
def bert(tiny, tmp_path):
    return shutil.copytree(tiny("bert"), tmp_path / "model")


def load(folder):
    return Model(checkpoints.resolve(folder), "cpu")


def test_missing_weights_of_a_decoder_are_refused_whatever_its_modules_are_called(bert):
    load(save_as("opt", bert, ffn_dim=32, word_embed_proj_dim=16))
    change_weights(bert, without="layers.1.fc1")
    with pytest.raises(LayerscopeError, match=r"lacks 2 of its weights, such as decoder\.layers"):
        load(bert)


@pytest.mark.parametrize(("family", "part"), [("t5", "decoder."), ("bert", "pooler.")])
def test_a_part_that_is_never_read_may_be_missing(family, part, tiny, tmp_path):
    folder = shutil.copytree(tiny(family), tmp_path / "model")
    change_weights(folder, without=part)
    assert torch.equal(*(last_states(load(one)) for one in (folder, tiny(family))))


@pytest.mark.parametrize("head", [hf.BertModel, hf.BertForMaskedLM])
@pytest.mark.parametrize("extra", ["attention.self.distance_embedding.weight", "gamma"])
def test_an_unused_weight_of_a_block_is_refused(bert, head, extra):
    head(hf.AutoConfig.from_pretrained(bert)).save_pretrained(bert)
    load(bert)
    prefix = "" if head is hf.BertModel else "bert."
    change_weights(bert, adding=[f"{prefix}encoder.layer.1.{extra}"])
    with pytest.raises(LayerscopeError, match=r"would not use, such as encoder\.layer\.1"):
        load(bert)


def test_blocks_or_biases_that_the_configuration_leaves_out_are_refused(bert):
    change_config(bert, num_hidden_layers=2)
    with pytest.raises(LayerscopeError, match="has 16 weights in its blocks"):
        load(bert)
    change_config(save_as("llama", bert, attention_bias=True), attention_bias=False)
    with pytest.raises(LayerscopeError, match=r"such as layers\.0\.self_attn\.k_proj\.bias"):
        load(bert)


def test_constants_that_older_libraries_saved_are_not_weights(bert):
    names = ("bias", "masked_bias", "rotary_emb.inv_freq")
    change_weights(save_as("gpt_neox", bert), adding=[f"layers.0.attention.{n}" for n in names])
    assert last_states(load(bert)).isfinite().all()


def test_pruned_heads_and_other_wrong_sizes_are_named(bert):
    change_weights(bert, adding=["encoder.layer.0.attention.self.query.weight"])
    with pytest.raises(LayerscopeError, match=r"query\.weight, are not the size that config"):
        load(bert)
    change_config(bert, pruned_heads={"0": [1]})
    with pytest.raises(LayerscopeError, match=r"pruned attention heads.*from before pruning"):
        load(bert)


def test_an_adapter_is_named_with_its_base_and_the_cure(bert):
    change_weights(bert, adding=["encoder.layer.0.attention.self.query.lora_A.default.weight"])
    with pytest.raises(LayerscopeError, match=r"PEFT adapter.*merge_and_unload"):
        load(bert)
    (bert / "adapter_config.json").write_text(ADAPTER)
    (bert / "model.safetensors").unlink()
    with pytest.raises(LayerscopeError, match=r'PEFT adapter for "\./gone".*base_model_name'):
        load(bert)


@pytest.mark.parametrize("task", ["CAUSAL_LM", "SEQ_CLS"])
def test_an_adapter_alone_is_a_model_with_its_own_head(task, tmp_path):
    base, folder = families.save("llama", tmp_path / "base"), tmp_path / "adapter"
    loader, options = hf.AutoModelForCausalLM, {}
    if task == "SEQ_CLS":
        loader, options = hf.AutoModelForSequenceClassification, {"num_labels": 3}
    lora = peft.LoraConfig(task_type=task, target_modules=["v_proj"], init_lora_weights=False)
    adapted = peft.get_peft_model(loader.from_pretrained(base, **options), lora)
    adapted.save_pretrained(folder)
    ids = [5, 9, 7]
    model = load_whole(checkpoint := checkpoints.resolve(folder), "cpu")
    found = model.forward(model.padded([{"input_ids": ids}])).logits
    torch.testing.assert_close(found, adapted(torch.tensor([ids])).logits, atol=1e-4, rtol=0)
    save_checked(checkpoint, Plan.first(4), tmp_path / "saved")
    (base / "generation_config.json").write_text("{}")
    assert checkpoints.resolve(folder).identity != checkpoint.identity


@pytest.mark.parametrize("task", ["CAUSAL_LM", "FEATURE_EXTRACTION", None])
def test_an_adapter_beside_its_bases_weights_is_applied_and_saved(task, tmp_path):
    folder = families.save("llama", tmp_path / "model")
    without = last_states(load(folder))
    loader = hf.AutoModel if task == "FEATURE_EXTRACTION" else hf.AutoModelForCausalLM
    lora = peft.LoraConfig(task_type=task, target_modules=["v_proj"], init_lora_weights=False)
    adapted = peft.get_peft_model(loader.from_pretrained(folder), lora)
    adapted.save_pretrained(folder)
    expected = adapted(torch.tensor([[0, 9, 2]]), output_hidden_states=True).hidden_states[-1]
    assert not torch.allclose(without, expected, atol=1e-2)
    torch.testing.assert_close(last_states(load(folder)), expected, atol=1e-4, rtol=0)
    save_checked(checkpoints.resolve(folder), Plan.first(4), tmp_path / "saved")
    torch.testing.assert_close(last_states(load(tmp_path / "saved")), expected, atol=1e-4, rtol=0)
