"""The speed of word vectors for every layer: against minicons, the machine, and a release."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch.nn import functional

from core.arrays import Floats
from core.environment import ROOT
from core.inputs.catalogue import load_table
from core.inputs.items import Item, ItemSet
from core.models import loading
from core.models.alignment import Sentence
from core.models.checkpoints import PRESETS, resolve
from core.models.devices import has_bfloat16

from .rows import Row, faster, in_turns, require, timed, use_peers

_WORDS = "wordnet4"
_MINICONS_BATCH = 32

# It runs in either checkout, so it uses only the public interface. It prints the model's time.
_TIMED_RUN = """
import sys, time
import numpy as np
from core import analyse_layers

words, model, device, vectors, precision = sys.argv[1:]
chosen = {"precision": precision} if precision else {}
stages = []
result = analyse_layers(
    words, model, device=device, embedding_layer=True, **chosen,
    progress=lambda stage, *_: stages.append((stage, time.perf_counter())),
)
running = [at for at, (stage, _) in enumerate(stages) if stage == "Running the model"]
print(stages[running[-1] + 1][1] - stages[running[0]][1])
np.save(vectors, [result.word_vectors(layer) for layer in result.layers])
"""


def _run_checkout(
    checkout: Path, word_set: ItemSet, model: str, device: str, precision: str = ""
) -> tuple[Floats, float]:
    """Run a checkout in a new process with an empty cache. With no labels, it ends sooner."""
    with tempfile.TemporaryDirectory() as home:
        words, vectors = Path(home, "words.csv"), Path(home, "vectors.npy")
        pd.DataFrame(map(asdict, word_set.items))[["word", "context", "start"]].to_csv(
            words, index=False
        )
        seconds = subprocess.check_output(
            [sys.executable, "-B", "-c", _TIMED_RUN, words, model, device, vectors, precision],
            cwd=checkout,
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
    model = loading.load(resolve(PRESETS[0]), "cpu")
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
        partial(_run_checkout, ROOT, word_set, PRESETS[0], device),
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


def against_release(checkout: Path, rounds: int) -> Iterator[Row]:
    """Time this code, in each precision, and the release in turns, and compare the medians."""
    targets = {"float32": (0.9, 1e-4), "bfloat16": (1.5, 0.05)}  # The speed, and the gap allowed.
    if not has_bfloat16("cpu"):
        print("This processor has no bfloat16, so that row is left out.", file=sys.stderr)
        del targets["bfloat16"]
    run = partial(_run_checkout, word_set=load_table(_WORDS), model=PRESETS[0], device="cpu")
    sides = [partial(run, checkout), *(partial(run, ROOT, precision=one) for one in targets)]
    released, *ours = zip(*([side() for side in sides] for _ in range(rounds)), strict=True)
    expected, theirs = released[0][0], median(seconds for _, seconds in released)
    for (precision, (target, allowed)), runs in zip(targets.items(), ours, strict=True):
        gaps = np.linalg.norm(runs[0][0] - expected, axis=-1) / np.linalg.norm(expected, axis=-1)
        gap = np.percentile(gaps, 99)
        check = require(gap < allowed, f"99% of vectors within {gap:.0e} of their length")
        work = f"Word vectors in {precision}: bert-base-cased, `{_WORDS}`"
        yield faster(
            work, median(seconds for _, seconds in runs), "the release", theirs, target, check
        )
