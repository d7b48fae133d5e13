import json
import shutil

import pytest
import torch
import transformers

from core import LayerscopeError
from core.models.loading import checkpoints
from core.models.running.model import Model
from tests.support.odd_models import last_states


@pytest.fixture
def folder(tiny, tmp_path):
    return shutil.copytree(tiny("bert"), tmp_path / "model")


def load(folder):
    return Model(checkpoints.resolve(folder), "cpu")


def change_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_remote_code_is_refused_and_never_run(folder, tmp_path):
    (folder / "custom.py").write_text(f"open({str(tmp_path / 'trace')!r}, 'w')")
    classes = {"AutoConfig": "custom.Config", "AutoModel": "custom.Model"}
    change_config(folder, model_type="custom", auto_map=classes)
    with pytest.raises(LayerscopeError, match="needs remote code"):
        load(folder)
    assert not (tmp_path / "trace").exists()


@pytest.mark.parametrize(
    ("removed", "phrase"),
    [("config.json", "no config.json"), ("model.*", "cannot be loaded"), ("token*", "tokenizer")],
)
def test_an_incomplete_folder_says_what_it_lacks(folder, removed, phrase):
    for path in folder.glob(removed):
        path.unlink()
    with pytest.raises(LayerscopeError, match=phrase):
        load(folder)


def test_cut_or_missing_weights_are_not_filled_in_at_random(folder):
    change_config(folder, num_hidden_layers=4)
    with pytest.raises(LayerscopeError, match="lacks 16 of its weights"):
        load(folder)
    weights = folder / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-500])
    with pytest.raises(LayerscopeError, match="cannot be loaded"):
        load(folder)


def test_a_half_precision_checkpoint_with_a_task_head_loads_as_float32(folder):
    config = transformers.AutoConfig.from_pretrained(folder)
    transformers.BertForMaskedLM(config).to(torch.bfloat16).save_pretrained(folder)
    assert last_states(load(folder)).dtype == torch.float32


def test_a_model_of_images_is_refused(folder):
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    transformers.ViTModel(transformers.ViTConfig(**sizes)).save_pretrained(folder)
    with pytest.raises(LayerscopeError, match="does not read text"):
        load(folder)
