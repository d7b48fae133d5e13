"""Saving the smaller model as an ordinary transformers folder, and checking it."""

from pathlib import Path

import numpy as np

from ... import __version__
from ...errors import LayerscopeError
from ...figures.captions import layers_named
from ...models import estimates
from ...models.editing import cutting
from ...models.loading import checkpoints
from ...models.loading.checkpoints import Checkpoint, short_name
from ...models.plan import Plan
from ...models.running.predictions import load_language_model, token_losses
from ...models.tokenising.passages import Excerpt
from ...progress import Progress
from ...tasks.token_loss import TokenLoss
from ..model_cards import literal
from . import sentences
from .result import PruningResult

OPTION = "drop"
_TOLERANCE = 1e-3  # Nats, on any one token.
_TRIAL_TEXT, _TRIAL_TOKENS = "We sat on the bank of the river, and the day went by. " * 30, 256


def checkpoint_of(result: PruningResult, precision: str) -> Checkpoint:
    model = result.facts["model"]
    return checkpoints.resolve_again(model["name"], model["revision"], precision)


def save_model(
    result: PruningResult, folder: Path, drop: int | None, progress: Progress
) -> list[int]:
    """Write the model into an empty folder and check it. Returns the layers kept."""
    if drop is None:
        raise LayerscopeError(f"Say how many layers to drop: --drop, from 1 to {result.most}.")
    plan, checkpoint = result.plan(drop), checkpoint_of(result, "float32")
    estimates.announce([estimates.estimate(checkpoint, tokens=None, with_head=True)])
    progress("Writing and checking the model", 0, 0)
    save_checked(checkpoint, plan, folder)
    (folder / "README.md").write_text(_card(result, drop), "utf-8")
    return list(plan.layers)


def _trial_losses(checkpoint: Checkpoint, plan: Plan) -> np.ndarray:
    model = load_language_model(checkpoint, "cpu")
    task = TokenLoss(model, [Excerpt(_TRIAL_TEXT)], _TRIAL_TOKENS, seed=0)
    return token_losses(model, task.passages, plan)[0]


def save_checked(original: Checkpoint, plan: Plan, folder: Path) -> None:
    """Save a plan, load the folder as any other model, and compare its losses with the plan's."""
    cutting.save(original, plan, folder, with_head=True)
    expected = _trial_losses(original, plan)
    by_place = "its blocks are built or run according to their place in the model"
    try:
        found = _trial_losses(checkpoints.resolve(folder), Plan.first(len(plan.layers)))
    except LayerscopeError:
        cause = f"{by_place}, and those that move no longer fit their weights"
        raise cutting.cannot_cut(original, cause) from None
    if not (gap := np.abs(found - expected).max()) <= _TOLERANCE:
        cause = f"{by_place}, so it is not the model that was measured (by {gap:.2g} nats)"
        raise cutting.cannot_cut(original, cause)


def _card(result: PruningResult, drop: int) -> str:
    model, dropped = result.facts["model"], result.step(drop)["dropped"]
    name = literal(short_name(model["name"]))
    loader = "AutoModelForCausalLM" if result.is_decoder else "AutoModelForMaskedLM"
    return f"""\
# {name}, with {result.depth - drop} of its {result.depth} layers

This is {name} (revision {model["revision"][:12]}) without {layers_named(dropped)}. It has not \
been trained since. The original model's licence applies.

Layers count from 1 here, so layer N is the block that transformers numbers N − 1. The blocks that \
are kept are numbered again from 0, in their old order.

Layerscope {__version__} chose them on {literal(result.manifest["input"]["name"])} \
({result.id}), and measured the cost on {result.facts["predictions"]["held_out"]:,} tokens of \
other passages. {sentences.cost(result, drop)} {sentences.saving(result, drop)}

{sentences.NOT_ACCURACY}

```python
from transformers import {loader}, AutoTokenizer

folder = "."  # This folder.
model, tokenizer = {loader}.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
```
"""
