"""Saving a smaller model as a folder that needs none of our code, and checking it."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np

from ...arrays import Floats
from ...errors import LayerscopeError
from ...models import estimates
from ...models.editing import cutting, sentence_folder
from ...models.loading import checkpoints
from ...models.loading.checkpoints import Checkpoint
from ...models.plan import Plan
from ...models.running.model import Model
from ...models.running.outputs import load_to_cut, outputs
from ...models.running.predictions import token_losses
from ...models.served_inputs import encode
from ...models.tokenising.passages import Excerpt
from ...progress import Progress
from ...tasks.token_loss import TokenLoss
from ..registry import STUDIES
from . import model_card
from .result import PruningResult
from .settings import LANGUAGE_MODELS

OPTION = "drop"
_TOLERANCE = 1e-3  # On any one token's loss, or any one output.
_TRIAL_TEXT, _TRIAL_TOKENS = "We sat on the bank of the river, and the day went by. " * 30, 256
_log = logging.getLogger(__name__)


def checkpoint_of(result: PruningResult, precision: str) -> Checkpoint:
    model = result.facts["model"]
    return checkpoints.resolve_again(model["name"], model["revision"], precision)


def with_weights(result: PruningResult, drop: int, progress: Progress) -> PruningResult:
    """A gallery's copy has no repaired weights. One of public text is computed again."""
    if result.has_plan(drop):
        return result
    if not result.has_public_input:
        raise LayerscopeError(
            f"{result.id} is a published copy, without its repaired weights. Ask its owner for an "
            "exported zip, or run prune yourself."
        )
    _log.info("%s is a published copy without its weights, so it is computed again.", result.id)
    return cast(
        PruningResult, STUDIES["pruning"].run(replace(result.settings, recompute=True), progress)
    )


def save_model(
    result: PruningResult, folder: Path, drop: int | None, progress: Progress
) -> list[int]:
    """Write the model into an empty folder and check it. Returns the layers kept."""
    keep = result.settings.keep
    if drop is None and not (drop := result.advised(keep / 100)):
        cause = f"No smaller model is sure to keep {keep}% of the quality"
        raise LayerscopeError(
            f"{cause if result.can_advise else 'Too few rows were scored to advise a size'}, so "
            f"say how many layers to drop, from 1 to {result.most}.",
            drop=1,
        )
    result = with_weights(result, drop, progress)
    plan, checkpoint = result.plan(drop), checkpoint_of(result, "float32")
    estimates.announce([estimates.estimate(checkpoint, None, with_head=result.is_language_model)])
    progress("Writing and checking the model", 0, 0)
    save_checked(checkpoint, plan, folder)
    (folder / "README.md").write_text(model_card.card(result, drop, checkpoint), "utf-8")
    return list(plan.layers)


def _trial(model: Model, plan: Plan) -> Floats:
    if model.kind in LANGUAGE_MODELS:
        task = TokenLoss(model, [Excerpt(_TRIAL_TEXT)], _TRIAL_TOKENS, seed=0)
        return token_losses(model, task.passages, plan)[0]
    return np.concatenate(
        outputs(model, encode(model, [Excerpt(_TRIAL_TEXT), Excerpt("A river.")]), plan)
    )


def save_checked(original: Checkpoint, plan: Plan, folder: Path) -> None:
    """Save a plan, load the folder as any other model, and compare its outputs with the plan's."""
    model = load_to_cut(original, "cpu")
    expected, kind, length = _trial(model, plan), model.kind, model.max_length
    del model
    if kind == "embedder":
        sentence_folder.save_as_it_is(original, plan, length, folder)
    else:
        cutting.save(original, plan, folder, with_head=True)
    by_place = "its blocks are built or run according to their place in the model"
    try:
        found = _trial(
            load_to_cut(checkpoints.resolve(folder), "cpu"), Plan.first(len(plan.layers))
        )
    except LayerscopeError:
        cause = f"{by_place}, and those that move no longer fit their weights"
        raise cutting.cannot_cut(original, cause) from None
    if not (gap := np.abs(found - expected).max()) <= _TOLERANCE:
        cause = f"{by_place}, so it is not the model that was measured (by {gap:.2g})"
        raise cutting.cannot_cut(original, cause)
