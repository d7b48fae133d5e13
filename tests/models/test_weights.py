"""Checkpoints that transformers would load as some other model, or refuse for an obscure reason."""

import json
import shutil

import pytest
import safetensors.torch
import torch
import transformers as hf

from core import LayerscopeError
from core.models.loading import checkpoints, networks
from tests.support.helpers import run_python
from tests.support.hub import stand_in_hub
from tests.support.odd_models import change_config, change_weights, save_as

ADAPTER = json.dumps({"peft_type": "LORA", "base_model_name_or_path": "someone/base"})


@pytest.fixture
def bert(tiny, tmp_path):
    return shutil.copytree(tiny("bert"), tmp_path / "model")


def load(folder):
    return networks.load(checkpoints.resolve(folder), "cpu")


def test_missing_weights_of_a_decoder_are_refused_whatever_its_modules_are_called(bert):
    load(save_as("opt", bert, ffn_dim=32, word_embed_proj_dim=16))
    change_weights(bert, without="layers.1.fc1")
    with pytest.raises(LayerscopeError, match=r"lacks 2 of its weights, such as decoder\.layers"):
        load(bert)


@pytest.mark.parametrize(("family", "part"), [("t5", "decoder."), ("bert", "pooler.")])
def test_a_part_that_is_never_read_may_be_missing(family, part, tiny, tmp_path):
    folder = shutil.copytree(tiny(family), tmp_path / "model")
    change_weights(folder, without=part)
    sentence = [{"input_ids": [0, 9, 2]}]
    assert torch.equal(*(load(one).forward(sentence)[0] for one in (folder, tiny(family))))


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
    assert load(bert).forward([{"input_ids": [0, 9, 2]}])[0].isfinite().all()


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
    for file in ("model.safetensors", "config.json"):
        (bert / file).unlink()
        with pytest.raises(LayerscopeError, match='PEFT adapter for "someone/base"'):
            load(bert)


FROM_THE_HUB = """
import pathlib, sys, threading, transformers.modeling_utils as library
from core import LayerscopeError
from core.models import checkpoints, loading

library.auto_conversion = lambda *_, **__: print("conversion asked for")
print(networks.load(checkpoints.resolve("someone/old"), "cpu").max_length)
for file in ("config.json", "adapter_config.json"):
    pathlib.Path(sys.argv[1], file).unlink()
    try:
        checkpoints.resolve(f"someone/without-{file}")
    except LayerscopeError as error:
        print(error)
"""


def test_the_hub_is_not_asked_to_convert_weights_and_its_adapters_are_named(bert, tmp_path):
    weights = bert / "model.safetensors"
    torch.save(safetensors.torch.load_file(weights), bert / "pytorch_model.bin")
    weights.unlink()
    (bert / "adapter_config.json").write_text(ADAPTER)
    with stand_in_hub(bert) as hub:
        variables = {"HF_ENDPOINT": hub.address, "HF_HOME": str(tmp_path / "hub")}
        done = run_python("-c", FROM_THE_HUB, bert, DISABLE_SAFETENSORS_CONVERSION="", **variables)
    assert done.returncode == 0, done.stderr
    length, adapter, neither = done.stdout.splitlines()
    assert length == "40" and 'PEFT adapter for "someone/base"' in adapter
    assert "on the Hugging Face hub, but has no config.json" in neither
