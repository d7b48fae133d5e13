"""What a run will take is said, and what cannot fit refused, before any weights are downloaded."""

import json
import shutil
from types import SimpleNamespace

import pytest
import transformers as hf
from huggingface_hub import constants

from core import LayerscopeError
from core.models import estimates
from core.models.loading import blockwise, checkpoints
from core.models.running.model import Model
from core.progress import file_size
from tests.support import families, odd_models
from tests.support.helpers import run_python

SEVEN_BILLION = {
    "hidden_size": 4096,
    "num_hidden_layers": 32,
    "num_attention_heads": 32,
    "num_key_value_heads": 32,
    "head_dim": 128,
    "intermediate_size": 11008,
}


@pytest.fixture
def llama(tiny, tmp_path):
    return odd_models.save_as("llama", shutil.copytree(tiny("gpt2"), tmp_path / "llama"))


def test_a_large_model_is_sized_by_one_block_from_its_config_alone(llama):
    odd_models.change_config(llama, **SEVEN_BILLION)
    short, long = (estimates.estimate(checkpoints.resolve(llama), n) for n in (1000, 10_000))
    block = 4 * (4 * 4096**2 + 3 * 4096 * 11008)
    assert short.is_large and block < short.model < 3e9 and "a block at a time" in str(short)
    assert 5 < long.seconds / short.seconds < 10
    assert estimates.estimate(checkpoints.resolve(f"untrained:{llama}"), 1000).model > 32 * block


def test_embeddings_for_each_layer_stay_on_disk_as_the_estimate_says(tmp_path, monkeypatch):
    monkeypatch.setattr(blockwise, "LARGE_BYTES", 0)
    families.save("gemma4_text", tmp_path)
    hf.AutoModelForCausalLM.from_pretrained(tmp_path, dtype="bfloat16").save_pretrained(tmp_path)
    model = Model(checkpoint := checkpoints.resolve(tmp_path), "cpu")
    held = 4 * blockwise.count_parameters(model.network)
    monkeypatch.setattr(estimates, "_BATCH_BYTES_PER_DIMENSION", 0)
    assert estimates.estimate(checkpoint, 10).model == pytest.approx(held, rel=0.1)
    assert len(model.body.embed_tokens_per_layer.weight) < 20


def test_a_download_that_the_disk_cannot_hold_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "not" / "yet"))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=3 * 2**30))
    one = estimates.Estimate("a", 2 * 2**30, 10**6, 1.0, False)
    estimates.require_fit([one])
    with pytest.raises(LayerscopeError, match=r"take 4\.0 GB.*3\.0 GB free"):
        estimates.require_fit([one, one])


FROM_THE_HUB = """
import json, os, sys
from pathlib import Path
from tests.support.hub import stand_in_hub

with stand_in_hub(None) as hub:
    os.environ["HF_ENDPOINT"] = hub.address
    from tests.support.commands import run_command

    for folder, name in json.loads(sys.argv[2]).items():
        hub.folder, hub.requested = Path(folder), []
        done = run_command("layers", sys.argv[1], "--model", name, "--sample", 5, "--json")
        print(json.dumps(vars(done) | {"requested": hub.requested}))
"""


@pytest.mark.processes
def test_the_command_refuses_before_downloading_and_runs_a_revision(llama, table, tmp_path):
    """It needs a new process, because the hub's client reads its address when imported."""
    vast = shutil.copytree(llama, tmp_path / "vast", ignore=lambda *_: ["model.safetensors"])
    hf.AutoModel.from_pretrained(llama).save_pretrained(vast, max_shard_size="20kB")
    odd_models.change_config(vast, **SEVEN_BILLION | {"intermediate_size": 10**8})

    def size_of(folder):
        return file_size(sum(file.stat().st_size for file in folder.glob("*.safetensors")))

    names = json.dumps({str(vast): "someone/vast", str(llama): "someone/llama@step-3"})
    both = run_python("-c", FROM_THE_HUB, table, names, HF_HOME=str(tmp_path / "hub"))
    assert both.returncode == 0, both.stderr
    refused, done = (SimpleNamespace(**json.loads(line)) for line in both.stdout.splitlines())
    assert refused.returncode == 2 and "GB of memory, and this machine can spare" in refused.stderr
    assert f"vast: {size_of(vast)} to download" in refused.stderr
    assert not [path for path in refused.requested if path.endswith(".safetensors")]

    assert done.returncode == 0, done.stderr
    assert f"llama@step-3: {size_of(llama)} to download" in done.stderr
    assert (tmp_path / "hub/hub/models--someone--llama/refs/step-3").read_text() == "a" * 40
    manifest = tmp_path / "home" / "results" / json.loads(done.stdout)["id"] / "manifest.json"
    assert "--model someone/llama@step-3" in json.loads(manifest.read_text())["command"]


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("EleutherAI/pythia-410m@step3000", "pythia-410m@step3000"),
        ("untrained:a/b@refs/pr/1", "untrained b@refs/pr/1"),
        ("/home/me@work/model", "model"),
    ],
)
def test_a_short_name_keeps_the_revision(name, short):
    assert checkpoints.short_name(name) == short


def test_a_folder_has_no_revisions(tiny):
    with pytest.raises(LayerscopeError, match="a folder has no revisions"):
        checkpoints.resolve(f"{tiny('bert')}@main")
