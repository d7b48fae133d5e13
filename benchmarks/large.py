"""The private memory that large models take: SmolLM2-1.7B, and a 7B Llama with random weights.

The second is written to a temporary folder, which needs 14 GB. Private memory leaves out the pages
of mapped files, which the system takes back whenever it needs them. It is measured on Linux only.
"""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from core import open_result
from core.studies.layers.result import LayersResult

from .rows import Row, require, watched

_MODEL, _TOKENS, _CHECKED = "HuggingFaceTB/SmolLM2-1.7B", 1000, 20
_PLAIN_LOAD = """
import json, sys
import numpy as np, torch
from transformers import AutoModel, AutoTokenizer

name, items, to = sys.argv[1:]
tokenizer = AutoTokenizer.from_pretrained(name)
model = AutoModel.from_pretrained(name, dtype="float32")
vectors = []
for context, start, end in json.loads(items):
    tokens = tokenizer(context, return_offsets_mapping=True)
    spans = enumerate(tokens["offset_mapping"], start=1)
    subwords = [at for at, (first, last) in spans if max(first, start) < min(last, end)]
    ids = torch.tensor([tokenizer("\\n")["input_ids"] + tokens["input_ids"]])
    with torch.no_grad():
        states = torch.cat(model(ids, output_hidden_states=True).hidden_states[1:])
    vectors.append(states[:, subwords].mean(dim=1).numpy())
np.save(to, np.stack(vectors, axis=1))
"""


def _layers(model: str | Path, device: str) -> tuple[LayersResult, float, float]:
    printed, gigabytes, seconds = watched(
        *("-m", "core", "layers", "shakespeare", "--unit", "token", "--sample", _TOKENS),
        *("--model", model, "--device", device, "--json"),
    )
    return LayersResult(open_result(json.loads(printed)["id"]).stored), gigabytes, seconds


def _write_random_llama(folder: Path) -> int:
    """Write a 7B Llama in bfloat16, a shard for each block. Returns its number of parameters."""
    tokenizer = AutoTokenizer.from_pretrained(_MODEL)
    config = AutoConfig.for_model("llama", vocab_size=len(tokenizer))  # By default, Llama 7B.
    with torch.device("meta"):
        skeleton = AutoModel.from_config(config, dtype=torch.bfloat16)
    shapes = {name: weights.shape for name, weights in skeleton.state_dict().items()}
    files = {name: f"{'-'.join(name.split('.')[:2])}.safetensors" for name in shapes}
    torch.manual_seed(0)
    for file in dict.fromkeys(files.values()):
        own = {name: shape for name, shape in shapes.items() if files[name] == file}
        tensors = {
            name: (0.02 * torch.randn(shape) if len(shape) > 1 else torch.ones(shape)).bfloat16()
            for name, shape in own.items()
        }
        safetensors.torch.save_file(tensors, folder / file, {"format": "pt"})
    index = {"metadata": {}, "weight_map": files}
    (folder / "model.safetensors.index.json").write_text(json.dumps(index))
    skeleton.config.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return skeleton.num_parameters()


def _row(name: str, run: tuple[float, float], peer: str, limit: float, check: str) -> Row:
    gigabytes, seconds = run
    work, ours = f"`layers` on {_TOKENS:,} tokens: {name}", f"{seconds:,.0f} s"
    return Row(work, ours, peer, f"{gigabytes:.2f} GB", f"{limit:g} GB", gigabytes < limit, check)


def measure(device: str) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        result, gigabytes, seconds = _layers(_MODEL, device)
        checked, file = result.words[:: _TOKENS // _CHECKED], Path(folder, "plain.npy")
        items = json.dumps(checked[["context", "start", "end"]].to_numpy().tolist())
        _, plain, _ = watched("-c", _PLAIN_LOAD, _MODEL, items, file)
        expected = np.load(file)
        found = np.array([result.word_vectors(n).to_numpy()[checked.index] for n in result.layers])
        gap = (np.linalg.norm(found - expected, axis=-1) / np.linalg.norm(expected, axis=-1)).max()
        check = require(gap < 1e-4, f"{_CHECKED} tokens' vectors within {gap:.0e} of their length")
        yield _row(
            "SmolLM2-1.7B", (gigabytes, seconds), f"a plain load: {plain:.1f} GB", 1.5, check
        )

    with tempfile.TemporaryDirectory() as folder:
        parameters = _write_random_llama(Path(folder))
        result, gigabytes, seconds = _layers(Path(folder), device)
        check = require(
            len(result.words) == _TOKENS, f"all {len(result.layers)} layers are measured"
        )
        peer = f"its weights in float32: {4 * parameters / 1e9:.0f} GB"
        yield _row("a random 7B Llama", (gigabytes, seconds), peer, 4, check)
