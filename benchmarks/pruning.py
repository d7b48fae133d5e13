"""Trying a model without each of its layers, against a plain loop of whole forward passes."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForCausalLM

from core.models.loading.checkpoints import resolve, short_name
from core.models.plan import Plan
from core.models.running.model import Model
from core.models.running.outputs import block_states, load_to_cut
from core.models.running.predictions import token_losses
from core.models.tokenising.passages import Passage
from core.studies.pruning import reading
from core.studies.pruning.settings import PruningSettings
from core.tasks.token_loss import TokenLoss

from .rows import Row, faster, require, timed

_MODEL, _TOKENS = "HuggingFaceTB/SmolLM2-135M", 1024


def _ours(model: Model, passages: Sequence[Passage], stores: bool) -> list[float]:
    """The whole model's loss, then that without each layer. Storing the inputs is timed too."""
    states = block_states(model, passages) if stores else ()
    tries = [(), *((layer,) for layer in range(1, model.depth + 1))]
    return [
        float(np.mean(token_losses(model, passages, Plan.first(model.depth, dropped), states)))
        for dropped in tries
    ]


@torch.inference_mode()
def _plain(model: Any, passages: Sequence[Passage]) -> list[float]:
    """The passages are of one length, so they go in one batch with no padding."""
    ids = torch.tensor([passage.ids for passage in passages], device=model.device)
    blocks, losses = list(model.model.layers), []
    for dropped in range(len(blocks) + 1):
        kept = (block for layer, block in enumerate(blocks, start=1) if layer != dropped)
        model.model.layers = torch.nn.ModuleList(kept)
        losses.append(model(ids, labels=ids, use_cache=False).loss.item())
    return losses


def measure(device: str) -> Iterator[Row]:
    model, texts = (
        load_to_cut(resolve(_MODEL), device),
        reading.read(PruningSettings("semcor", _MODEL, sample=_TOKENS), "decoder").texts,
    )
    passages = TokenLoss(model, texts.calibration, texts.length, 0).passages
    plain = AutoModelForCausalLM.from_pretrained(_MODEL, dtype=torch.float32).to(model.device)
    found, ours = timed(partial(_ours, model, passages, stores=True))
    peers = {
        "a plain loop": partial(_plain, plain, passages),
        "our runner, from the first layer": partial(_ours, model, passages, stores=False),
    }
    for peer, work in peers.items():
        expected, theirs = timed(work)
        gap = np.abs(np.subtract(found, expected)).max()
        check = require(gap < 1e-3, f"every loss within {gap:.0e} nats")
        yield faster(f"Each layer of {short_name(_MODEL)} left out", ours, peer, theirs, 1.7, check)
