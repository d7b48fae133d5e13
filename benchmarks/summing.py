"""Attention summed over Shakespeare, against running the model on every window."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import torch

from core.arrays import Floats
from core.inputs.loading import load_corpus
from core.studies.attention.counts.text import Text
from core.studies.attention.gpt.model import MiniatureGpt
from core.studies.attention.gpt.plan import make_plan
from core.studies.attention.gpt.summing import summed_attention
from core.studies.attention.gpt.training import untrained
from core.studies.attention.settings import TrainingSettings

from .rows import Row, faster, require, timed

_KEPT, _BATCH = 400, 128


def _window_by_window(model: MiniatureGpt, ids: torch.Tensor, in_full: bool) -> Floats:
    """With the output layer and all, or only as far as the attention weights."""
    shape, project = model.shape, model.blocks[0].get_submodule("self_attn.qkv_proj")
    sums = torch.zeros(shape.heads, (_KEPT + 1) ** 2, dtype=torch.float64, device=ids.device)
    future = torch.full((shape.window, shape.window), -torch.inf, device=ids.device).triu(1)
    with torch.inference_mode():
        for batch in ids.unfold(0, shape.window, 1).split(_BATCH):
            if in_full:
                states, attention = model(batch)
                model.output.log_prob(states.flatten(0, 1))
            else:
                parts = project(model.words(batch) + model.positions.weight)
                q, k, _ = parts.unflatten(-1, (3, shape.heads, -1)).permute(2, 0, 3, 1, 4)
                attention = (q @ k.mT / q.shape[-1] ** 0.5 + future).softmax(-1)
            kept = batch * (batch <= _KEPT)
            cells = kept[:, :, None] * (_KEPT + 1) + kept[:, None, :]
            sums.index_add_(1, cells.flatten(), attention.transpose(0, 1).flatten(1).double())
    return sums.unflatten(1, (_KEPT + 1, -1)).cpu().numpy()


def measure(device: str) -> Iterator[Row]:
    corpus = load_corpus(["shakespeare"])
    shape = make_plan(corpus, TrainingSettings(["shakespeare"])).shape
    text = Text.of(corpus, shape.vocabulary)
    model = untrained(shape, 0, device).eval()
    for table in (model.words, model.positions):
        torch.nn.init.normal_(table.weight)  # Uniform attention would agree with anything.

    def summed(part: Text) -> Floats:
        return summed_attention(model, part, np.arange(_KEPT), lambda done, total: None)

    ours, windows = timed(lambda: summed(text))[1], len(text.windows(shape.window))
    for peer, in_full, count, target in (
        ("a full forward pass", True, 5_000, 40),
        ("attention alone", False, 40_000, 5),
    ):
        ids = text.ids[: count + shape.window - 1]
        sent = torch.from_numpy(ids).long().to(device)
        expected, theirs = timed(partial(_window_by_window, model, sent, in_full))
        found = summed(Text(ids, np.array([0, len(ids)])))
        gap = (np.abs(found - expected) / (1 + expected)).max()
        check = require(
            gap < 1e-4, f"within {gap:.0e}; the peer is scaled up from {count:,} windows"
        )
        work = "Attention summed over Shakespeare"
        yield faster(work, ours, peer, theirs * windows / count, target, check)
