"""The speed of word vectors for every layer: against minicons, and against the machine."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch.nn import functional

from core.arrays import Floats
from core.environment import ROOT
from core.inputs.items.item_set import Item, ItemSet
from core.inputs.loading import load_table
from core.models.loading.checkpoints import PRESETS, resolve
from core.models.running.model import Model
from core.models.tokenising.alignment import Sentence

from .rows import Row, faster, in_turns, require, timed, use_peers

_WORDS = "wordnet4"
_MINICONS_BATCH = 32

# It prints the model's time.
_TIMED_RUN = """
import sys, time
import numpy as np
from core import analyse_layers

words, model, device, vectors = sys.argv[1:]
stages = []
result = analyse_layers(
    words, model, device=device, embedding_layer=True,
    progress=lambda stage, *_: stages.append((stage, time.perf_counter())),
)
running = [at for at, (stage, _) in enumerate(stages) if stage == "Running the model"]
print(stages[running[-1] + 1][1] - stages[running[0]][1])
np.save(vectors, [result.word_vectors(layer) for layer in result.layers])
"""


def _run_ours(word_set: ItemSet, model: str, device: str) -> tuple[Floats, float]:
    """Run in a new process with an empty cache. With no labels, it ends sooner."""
    with tempfile.TemporaryDirectory() as home:
        words, vectors = Path(home, "words.csv"), Path(home, "vectors.npy")
        pd.DataFrame(map(asdict, word_set.items))[["word", "context", "start"]].to_csv(
            words, index=False
        )
        seconds = subprocess.check_output(
            [sys.executable, "-B", "-c", _TIMED_RUN, words, model, device, vectors],
            cwd=ROOT,
            env=os.environ | {"LAYERSCOPE_HOME": home},
        )
        return np.load(vectors), float(seconds)


def _minicons(model: Any, words: Sequence[Item]) -> Floats:
    parts = []
    with torch.inference_mode():
        for first in range(0, len(words), _MINICONS_BATCH):
            batch = [(w.context, (w.start, w.end)) for w in words[first : first + _MINICONS_BATCH]]
            parts.append(torch.stack(model.extract_representation(batch, "all", "first")))
    return torch.cat(parts, dim=1).cpu().numpy()


def best_flops(device: str) -> float:
    """The machine's limit in float32 operations a second: the quickest matmul in ten tries."""

    def matmuls(x: torch.Tensor, weight: torch.Tensor) -> Iterator[Callable[[], object]]:
        out = x @ weight.T
        yield lambda: torch.mm(x, weight.T, out=out)[0, 0].item()
        if device == "cpu":
            yield lambda: np.matmul(x.numpy(), weight.numpy().T, out=out.numpy())
        if device == "cpu" and torch.backends.mkldnn.is_available():
            yield partial(functional.linear, x.to_mkldnn(), weight.to_mkldnn())

    flops = []
    for rows, columns in product((1024, 4096), (768, 3072)):
        x, weight = torch.randn(rows, 768, device=device), torch.randn(columns, 768, device=device)
        for matmul in matmuls(x, weight):
            flops.append(2 * rows * 768 * columns / min(timed(matmul)[1] for _ in range(10)))
    return max(flops)


def _needed_operations(words: Sequence[Item]) -> int:
    """Count the linear layers' operations, with no padding and only the words in the last block."""
    model = Model(resolve(PRESETS[0]), "cpu")
    sentences = {w.context: Sentence(model.tokenizer, w.context) for w in words}
    aligned = [(w.context, sentences[w.context].align((w.start, w.end), 512)) for w in words]
    tokens = sum({text: len(one.inputs["input_ids"]) for text, one in aligned}.values())
    subwords = len({(text, at) for text, one in aligned for at in one.positions})
    first, *others = model.network.encoder.layer
    weights = sum(w.numel() for w in first.parameters() if w.dim() == 2)
    return 2 * weights * (len(others) * tokens + subwords)


def measure(device: str) -> Iterator[Row]:
    use_peers()
    from minicons.cwe import CWE

    word_set, peer = load_table(_WORDS), CWE(PRESETS[0], device)
    (found, ours), (expected, theirs), (_, per_operation) = in_turns(
        partial(_run_ours, word_set, PRESETS[0], device),
        partial(timed, partial(_minicons, peer, word_set.items)),
        lambda: (None, 1 / best_flops(device)),
        rounds=3,
    )
    # minicons looks for a word by its tokens, and so cannot tell one occurrence from another.
    once = [w.context.count(w.context[w.start : w.end]) == 1 for w in word_set.items]
    gap = np.abs(found - expected)[:, once].max()
    check = require(gap < 1e-3, f"within {gap:.0e} on the {sum(once)} words that occur once")
    work = "Word vectors: bert-base-cased, `wordnet4`"
    yield faster(work, ours, "minicons, batches of 32", theirs, 2.5, check)

    operations = _needed_operations(word_set.items)
    flops, limit = operations / ours, 1 / per_operation
    yield Row(
        "The same, as a share of the limit",
        f"{flops / 1e9:,.0f} GFLOP/s",
        f"the best matmul: {limit / 1e9:,.0f} GFLOP/s",
        f"{flops / limit:.0%}",
        "75%",
        flops >= 0.75 * limit,
        f"counts only the linear layers' {operations / 1e12:.2f} TFLOP",
    )
