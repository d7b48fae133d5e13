"""A model that runs a block at a time, against a plain load in float32."""

import shutil

import numpy as np
import pytest
import torch
import transformers as hf

from core import analyse_layers
from core.models.loading import blockwise, checkpoints, networks
from core.models.running.model import Model
from core.models.vectors.word_encoder import Selection, WordEncoder
from tests.support import odd_models

SENTENCES = [Selection({"input_ids": list(range(5, 5 + n))}, [0, n - 1]) for n in (3, 9, 4)]
ODD = {
    "llama": {"num_key_value_heads": 1},
    "gemma3_text": {"num_key_value_heads": 1, "head_dim": 8, "hidden_size": 14},  # √14 is rounded.
    "modernbert": {"local_attention": 4},
}


@pytest.fixture
def all_are_large(monkeypatch):
    monkeypatch.setattr(blockwise, "LARGE_BYTES", 0)


@pytest.fixture
def sharded(tiny, tmp_path):
    """A function from a family to a copy of its model in bfloat16, in several files."""

    def save(family):
        folder = shutil.copytree(tiny("gpt2" if family in ODD else family), tmp_path / family)
        if family in ODD:
            odd_models.save_as(family, folder, **ODD[family])
        model = hf.AutoModel.from_pretrained(folder, dtype=torch.bfloat16)
        (folder / "model.safetensors").unlink()
        model.save_pretrained(folder, max_shard_size="10kB")
        assert len(list(folder.glob("*.safetensors"))) > 1
        return folder

    return save


def assert_same_as_a_plain_load(folder):
    model = Model(checkpoints.resolve(folder), "cpu")
    assert model.is_blockwise and model.precision == "float32"
    plain = networks.studied_part(hf.AutoModel.from_pretrained(folder, dtype=torch.float32))
    for sentence, found in zip(SENTENCES, WordEncoder(model).hidden_states(SENTENCES), strict=True):
        with torch.no_grad():
            output = plain(torch.tensor([sentence.inputs["input_ids"]]), output_hidden_states=True)
        expected = torch.stack(output.hidden_states, dim=2)[0, sentence.positions]
        np.testing.assert_allclose(found, expected, rtol=1e-5, atol=2e-5)
    return model


@pytest.mark.parametrize("family", ["bert", "albert", "gpt2", "t5", "bart", *ODD])
def test_a_sharded_model_gives_the_vectors_of_a_plain_load(family, sharded, all_are_large):
    assert_same_as_a_plain_load(sharded(family))


def test_only_one_block_and_the_tokens_in_use_are_in_memory(sharded, all_are_large):
    network = assert_same_as_a_plain_load(sharded("llama")).network
    assert blockwise.count_parameters(network.layers) == blockwise.count_parameters(
        network.layers[0]
    )
    assert len(network.embed_tokens.weight) < 20


def test_weights_of_a_wider_type_than_the_rest_are_not_rounded(tiny, tmp_path, all_are_large):
    model = hf.AutoModel.from_pretrained(tiny("gpt2"), dtype=torch.bfloat16)
    model.h[1].ln_1.float().weight.data.uniform_(1, 2)
    model.save_pretrained(folder := shutil.copytree(tiny("gpt2"), tmp_path / "mixed"))
    assert_same_as_a_plain_load(folder)


def test_a_large_model_that_fits_on_the_card_is_sent_there_whole(
    sharded, all_are_large, monkeypatch
):
    monkeypatch.setattr(blockwise, "fits_on_card", lambda size, device: True)
    model = Model(checkpoints.resolve(sharded("llama")), "cpu")
    assert not model.is_blockwise
    assert {weights.dtype for weights in model.network.parameters()} == {torch.float32}
    assert len(model.network.embed_tokens.weight) == len(model.tokenizer)


@pytest.mark.parametrize("is_large", [False, True])
def test_bfloat16_is_a_result_of_its_own_and_close(
    is_large, tiny, table, quick_kmeans, monkeypatch
):
    exact = analyse_layers(table, tiny("gpt2"))
    monkeypatch.setattr(networks, "has_bfloat16", lambda device: True)
    monkeypatch.setattr("core.models.hardware.cpu.prefers_onednn", lambda: False)
    monkeypatch.setattr(blockwise, "is_large", lambda size: is_large)
    rounded = analyse_layers(table, tiny("gpt2"), precision="bfloat16")
    assert rounded.id != exact.id and rounded.title.endswith("in bfloat16")
    assert any("ran in bfloat16" in note for note in rounded.to_json()["notes"])
    found, expected = (result.word_vectors(1).to_numpy() for result in (rounded, exact))
    assert 1e-4 < np.linalg.norm(found - expected) / np.linalg.norm(expected) < 0.05


def test_bfloat16_is_not_emulated(tiny, table, quick_kmeans, monkeypatch):
    monkeypatch.setattr(networks, "has_bfloat16", lambda device: False)
    asked = analyse_layers(table, tiny("bert"), precision="bfloat16")
    assert "This device has no bfloat16, so the model ran in float32." in asked.to_json()["notes"]
    expected = analyse_layers(table, tiny("bert")).word_vectors(3)
    np.testing.assert_allclose(asked.word_vectors(3), expected, atol=1e-6)
