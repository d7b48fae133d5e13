"""Saving one of a ranking's candidates as a model folder that needs none of our code."""

from dataclasses import asdict
from pathlib import Path

import numpy as np

from ...arrays import Floats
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

        centre, factor = embedder.standardisation.centre, embedder.standardisation.factor
        linear = np.diag(factor), -centre * factor
        sentence_folder.save(checkpoint, embedder.plan, model, embedder.pooling, linear, folder)
        usage = model_card.usage_for_texts(model)
    else:
        cutting.save(checkpoint, embedder.plan, folder, with_head=False)
        np.savez(folder / model_card.STANDARDISATION_FILE, **asdict(embedder.standardisation))
        is_decoder = model["kind"] == "decoder"
        prefix = neutral_prefix(networks.load_tokenizer(checkpoint)) if is_decoder else []
        usage = model_card.usage_for_words(model, embedder.pooling, prefix)
    cutting.ask_for_float32(folder)  # Standardising would magnify the rounding of a narrower type.
    (folder / "README.md").write_text(model_card.card(result, choice, usage), "utf-8")
    progress("Checking the saved model", 0, 0)
    _check(embedder, checkpoint, checkpoints.resolve(folder))
    return list(embedder.plan.layers)


def _check(embedder: Embedder, original: Checkpoint, saved: Checkpoint) -> None:
    """Load the saved folder as any other model, and compare its vectors with the original's."""
    is_text, standardise = embedder.unit == "text", embedder.standardisation.embed
    trial = embedder.read(_TRIAL_TEXTS if is_text else _TRIAL_WORDS)

    def vectors(checkpoint: Checkpoint, pooling: str = embedder.pooling) -> Floats:
        return pooled_layer(embedder.extraction(trial, checkpoint), pooling, "cpu", silent)[1]

    expected = standardise(vectors(original))
    found = vectors(saved, OWN_POOLING) if is_text else standardise(vectors(saved))
    if not np.allclose(found, expected, rtol=0, atol=_TOLERANCE):
        cause = "it no longer gives the ranked vectors, so its layers may depend on their number"
        raise cutting.cannot_cut(original, cause)
