"""Every layer's word vectors, against minicons and against the machine's limit."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any
from unittest.mock import patch

import numpy as np
import torch

from core.arrays import Floats
from core.inputs.catalogue import load_words
from core.inputs.words import Word, WordSet
from core.models.alignment import Sentence
from core.models.checkpoints import PRESETS, resolve
from core.models.word_vectors import WordVectors, word_vectors

from .rows import Row, faster, in_turns, require, timed, use_peers

_BATCH = 32


def _minicons(model: Any, words: Sequence[Word]) -> Floats:
    parts = []
    with torch.inference_mode():
        for first in range(0, len(words), _BATCH):
            batch = [(w.context, (w.start, w.end)) for w in words[first : first + _BATCH]]
            parts.append(torch.stack(model.extract_representation(batch, "all", "first")))
    return torch.cat(parts, dim=1).cpu().numpy()


def best_rate(device: str) -> float:
    """Float32 operations a second: the best of each kernel and size, in its best of ten tries."""

    def kernels(x: torch.Tensor, w: torch.Tensor) -> Iterator[Callable[[], object]]:
        out = x @ w.T
        yield lambda: torch.mm(x, w.T, out=out)[0, 0].item()
        if device == "cpu":
            yield lambda: np.matmul(x.numpy(), w.numpy().T, out=out.numpy())
        if device == "cpu" and torch.backends.mkldnn.is_available():
            packed = torch.ops.mkldnn._reorder_linear_weight(w, len(x))
            yield lambda: torch.ops.mkldnn._linear_pointwise(x, packed, None, "none", [], "")
        if device == "cpu" and torch.backends.mkl.is_available():
            for_mkl = torch.ops.mkl._mkl_reorder_linear_weight(w, len(x))
            yield lambda: torch.ops.mkl._mkl_linear(x, for_mkl, w, None, len(x))

    rates = []
    for rows, columns in product((1024, 4096), (768, 3072)):
        x, w = torch.randn(rows, 768, device=device), torch.randn(columns, 768, device=device)
        for kernel in kernels(x, w):
            rates.append(2 * rows * 768 * columns / min(timed(kernel)[1] for _ in range(10)))
    return max(rates)


def _ours(word_set: WordSet, device: str) -> tuple[WordVectors, float]:
    """From the first token to the last vector, with an empty memo, which it fills."""
    stages: dict[str, float] = {}

    def note(stage: str, done: int, total: int) -> None:
        stages.setdefault(stage, time.perf_counter())

    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, LAYERSCOPE_HOME=home):
        found = word_vectors(word_set, resolve(PRESETS[0]), "mean", device, note)
        return found, time.perf_counter() - stages["Running the model"]


def _operations(peer: Any, words: Sequence[Word], device: str) -> int:
    """Those of the linear layers, with no padding, and without what our last block leaves out."""
    sentences = {w.context: Sentence(peer.tokenizer, w.context) for w in words}
    aligned = [(w.context, sentences[w.context].align((w.start, w.end), 512)) for w in words]
    tokens = sum({text: len(one.inputs["input_ids"]) for text, one in aligned}.values())
    wanted = len({(text, at) for text, one in aligned for at in one.pieces})
    first, *others = peer.model.encoder.layer
    weights = sum(w.numel() for w in first.parameters() if w.dim() == 2)
    return 2 * weights * (len(others) * tokens + (wanted if device == "cpu" else tokens))


def measure(device: str) -> Iterator[Row]:
    use_peers()
    from minicons.cwe import CWE

    word_set, peer = load_words("wordnet4"), CWE(PRESETS[0], device)
    (found, ours), (expected, theirs), (_, per_operation) = in_turns(
        partial(_ours, word_set, device),
        partial(timed, partial(_minicons, peer, word_set.words)),
        lambda: (None, 1 / best_rate(device)),
        rounds=5,
    )
    # minicons looks for a word by its tokens, and so cannot tell one occurrence from another.
    once = [w.context.count(w.context[w.start : w.end]) == 1 for w in found.words]
    gap = np.abs(found.vectors - expected)[:, once].max()
    check = require(gap < 1e-3, f"within {gap:.0e} on the {sum(once)} words that occur once")
    work = "Word vectors: bert-base-cased, `wordnet4`"
    yield faster(work, ours, "minicons, batches of 32", theirs, 2.5, check)

    operations = _operations(peer, found.words, device)
    rate, limit = operations / ours, 1 / per_operation
    yield Row(
        "The same, as a share of the limit",
        f"{rate / 1e9:,.0f} GFLOP/s",
        f"the best matrix product: {limit / 1e9:,.0f} GFLOP/s",
        f"{rate / limit:.0%}",
        "75%",
        rate >= 0.75 * limit,
        f"counts only the linear layers' {operations / 1e12:.2f} TFLOP",
    )
