"""Saving one of a ranking's candidates as a model folder that needs none of our code."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...measures.standardising import unit_length
from ...models import estimates
from ...models.editing import cutting
from ...models.loading import checkpoints, networks
from ...models.loading.checkpoints import Checkpoint
from ...models.options import OWN_POOLING
from ...models.tokenising.alignment import neutral_prefix
from ...progress import Progress, silent
from . import model_card
from .embedder import Embedder, pooled_layer
from .result import RankingResult

OPTION = "choice"
_TOLERANCE = 1e-4
_TRIAL_TEXTS = ("The river rose.", "We sat on the bank of the river, and the day went by. " * 12)
_TRIAL_WORDS = [("river", text) for text in _TRIAL_TEXTS]


def save_model(
    result: RankingResult, folder: Path, choice: int | None, progress: Progress
) -> list[int]:
    """Write the model into an empty folder and check it. Returns the layers kept."""
    choice = 1 if choice is None else choice
    embedder = result.embedder(choice, "float32")
    checkpoint, model = embedder.checkpoint(), embedder.model
    estimates.announce([estimates.estimate(checkpoint, tokens=None)])
    progress("Writing the model", 0, 0)
    if result.unit == "text":
        from ...models.editing import sentence_folder

        is_stock = result.candidate(choice)["form"] == "stock"
        linear = None if is_stock else embedder.linear.as_weight_and_bias()
        sentence_folder.save(checkpoint, embedder.plan, model, embedder.pooling, linear, folder)
        usage = model_card.usage_for_texts(model)
    else:
        cutting.save(checkpoint, embedder.plan, folder, with_head=False)
        centre, factor = embedder.linear.centre, embedder.linear.factor
        np.savez(folder / model_card.STANDARDISATION_FILE, centre=centre, factor=factor)
        is_decoder = model["kind"] == "decoder"
        prefix = neutral_prefix(networks.load_tokenizer(checkpoint)) if is_decoder else []
        usage = model_card.usage_for_words(model, embedder.pooling, prefix, factor.ndim)
    cutting.ask_for_float32(folder)  # Standardising would magnify the rounding of a narrower type.
    (folder / "README.md").write_text(model_card.card(result, choice, usage), "utf-8")
    progress("Checking the saved model", 0, 0)
    for role in embedder.prompts:
        _check(embedder, role, checkpoint, checkpoints.resolve(folder))
    return list(embedder.plan.layers)


def _check(embedder: Embedder, role: str | None, original: Checkpoint, saved: Checkpoint) -> None:
    """Load the saved folder as any other model, and compare its vectors with the original's."""
    is_text, finish = embedder.unit == "text", embedder.linear.embed
    trial = embedder.read(_TRIAL_TEXTS if is_text else _TRIAL_WORDS, role)

    def vectors(own: Embedder, checkpoint: Checkpoint, pooling: str = embedder.pooling) -> Floats:
        return pooled_layer(own.extraction(trial, checkpoint), pooling, "cpu", silent)[1]

    expected, unprompted = (
        finish(vectors(embedder, original)),
        replace(embedder, prompts={None: None}),
    )
    found = vectors(unprompted, saved, OWN_POOLING) if is_text else finish(vectors(embedder, saved))
    if is_text and embedder.linear.normalises:
        found = unit_length(found)
    if not np.allclose(found, expected, rtol=0, atol=_TOLERANCE):
        cause = "it no longer gives the ranked vectors, so its layers may depend on their number"
        raise cutting.cannot_cut(original, cause)
