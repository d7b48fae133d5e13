"""Models from a hub on 127.0.0.1 that is healthy, busy or down."""

import json
import shutil

import numpy as np
import pytest
import safetensors.torch
import torch
import transformers as hf
from huggingface_hub import constants

from core import LayerscopeError, analyse_layers, rank_embeddings
from core.models.loading import checkpoints
from core.models.running.model import Model
from tests.support import sentence_models
from tests.support.hub import stand_in_hub
from tests.support.odd_models import last_states


@pytest.fixture
def hub(tiny, tmp_path, monkeypatch):
    with stand_in_hub(shutil.copytree(tiny("bert"), tmp_path / "served")) as server:
        address = server.address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", server.address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr("time.sleep", lambda seconds: None)  # The client waits between tries.
        yield server


def load(name):
    return Model(checkpoints.resolve(name), "cpu")


@pytest.mark.parametrize("file", ["modules.json", "1_Pooling/config.json", "tokenizer_config.json"])
@pytest.mark.parametrize("status", [429, 503, 0])
def test_a_failed_download_is_not_a_missing_file(file, status, hub, tiny, text_table, tmp_path):
    hub.folder = sentence_models.save(tiny("bert"), tmp_path / "embedder", "cls")
    hub.failures = {file: status}
    with pytest.raises(LayerscopeError, match=f"{file} of the model .* Check the network"):
        rank_embeddings(text_table, "someone/embedder", unit="text")


def test_a_busy_hub_is_not_a_wrong_name(hub):
    hub.failures = {"": 429}
    with pytest.raises(LayerscopeError, match=r"status 429\).*try again later"):
        load("someone/model")


@pytest.mark.parametrize(("status", "cause"), [(404, "does not serve"), (0, "cannot be reached")])
def test_a_missing_model_says_so(status, cause, hub, tmp_path):
    hub.failures = {"": status}
    with pytest.raises(LayerscopeError, match=f'"nobody/nothing" was not found.*{cause}'):
        load("nobody/nothing")
    with pytest.raises(LayerscopeError, match="neither a folder nor"):
        load(tmp_path / "absent")


@pytest.mark.parametrize("is_mirror", [False, True])
def test_a_downloaded_sharded_model_needs_no_hub(is_mirror, hub, text_table, quick_kmeans):
    """A mirror does not say why it has no such file, so the hub's client does not remember."""
    model = hf.AutoModel.from_pretrained(hub.folder)
    (hub.folder / "model.safetensors").unlink()
    model.save_pretrained(hub.folder, max_shard_size="20kB")
    hub.is_mirror = is_mirror
    online = analyse_layers(text_table, "someone/sharded", unit="text", sample=10)
    hub.failures = {"": 503}
    offline = analyse_layers(text_table, "someone/sharded", unit="text")
    rows = online.word_vectors(3).index
    np.testing.assert_allclose(offline.word_vectors(3).loc[rows], online.word_vectors(3), atol=1e-5)


def test_a_model_from_another_study_is_ranked_with_no_hub(hub, text_table, quick_kmeans):
    analyse_layers(text_table, "someone/model", unit="text", sample=10)
    hub.failures = {"": 503}
    offline = rank_embeddings(text_table, "someone/model", unit="text")
    from_folder = rank_embeddings(text_table, hub.folder, unit="text")
    assert offline.ranking()["score"].tolist() == from_folder.ranking()["score"].tolist()


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("all-MiniLM-L6-v2", "sentence-transformers/all-MiniLM-L6-v2"),
        ("bert-base-cased", "google-bert/bert-base-cased"),
        ("https://huggingface.co/someone/model", "someone/model"),
        (" huggingface.co/someone/model/tree/main?x=1 ", "someone/model"),
        ("https://hf.co/someone/model/blob/step-3/config.json", "someone/model@step-3"),
    ],
)
def test_a_short_name_or_an_address_finds_the_model(given, name, hub):
    hub.models = {name.partition("@")[0]}
    assert checkpoints.resolve(given).name == name


def test_old_weights_load_and_an_adapter_alone_is_named(hub):
    expected, weights = last_states(load(hub.folder)), hub.folder / "model.safetensors"
    torch.save(safetensors.torch.load_file(weights), hub.folder / "pytorch_model.bin")
    weights.unlink()
    assert last_states(load("someone/old")).equal(expected)
    (hub.folder / "config.json").unlink()
    with pytest.raises(LayerscopeError, match=r"on the Hugging Face hub, but has no config\.json"):
        load("someone/empty")
    adapter = {"base_model_name_or_path": "someone/base"}
    (hub.folder / "adapter_config.json").write_text(json.dumps(adapter))
    with pytest.raises(LayerscopeError, match='PEFT adapter for "someone/base"'):
        load("someone/adapter")
