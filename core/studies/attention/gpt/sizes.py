"""Checking that an Attention analysis will fit in memory, with advice that does fit."""

import math

from .... import memory
from ..settings import BATCH
from .plan import MIN_KEPT, Plan

# For each pair of words: every head's float64 sums, for the model and its baseline, with their
# copies while they are saved; and the counts and the samples taken during training.
_BYTES_PER_HEAD, _BYTES_PER_PAIR = 40, 300
# A float32 weight, its gradient and two Adam moments, and their copies in a checkpoint.
_BYTES_PER_PARAMETER = 52
# Advice leaves this much room, since free memory changes between one command and the next.
_ADVISED_SHARE = 0.5


def require_tables_fit(heads: int, words: int, least_words: int = 5) -> None:
    """Check the tables of attention. `least_words` is the fewest that `top` can make them keep."""
    limit, per_pair = memory.for_tables(), _BYTES_PER_HEAD * heads + _BYTES_PER_PAIR
    room = _ADVISED_SHARE * limit
    if (most_words := math.isqrt(int(room / per_pair))) >= least_words:
        advice = f"Compare {most_words} words or fewer."
    else:
        most_heads = max(1, int((room / least_words**2 - _BYTES_PER_PAIR) / _BYTES_PER_HEAD))
        advice = f"Use at most {least_words} words, and {most_heads} heads in all blocks."
    what = f"The attention of {heads:,} heads between {words:,} words"
    memory.require(what, per_pair * words**2, limit, advice, top=max(most_words, least_words))


def require_training_fits(plan: Plan, device: str) -> None:
    """Check the model, and on a CPU its activations. A GPU retries in smaller batches instead."""
    shape = plan.shape
    parameters = shape.width * (2 * shape.vocabulary + 6 * shape.blocks * shape.width)
    weights = _BYTES_PER_PARAMETER * parameters
    per_block = 16 * shape.width + 3 * shape.heads * shape.window
    logits = 3 * shape.vocabulary if plan.softmax == "full" else shape.vocabulary // 2
    activations = 4 * BATCH * shape.window * (shape.blocks * per_block + logits)
    needed, limit = weights + (activations if device == "cpu" else 0), memory.available()
    shrink = math.ceil(needed / (_ADVISED_SHARE * limit))
    advice = (
        f"Divide the width, the window and the vocabulary by {shrink} or more, to about "
        f"{shape.width // shrink}, {max(2, shape.window // shrink)} and "
        f"{shape.vocabulary // shrink:,}."
    )
    memory.require("Training this model", needed, limit, advice)


def require_analysis_fits(plan: Plan, device: str) -> None:
    heads = plan.shape.blocks * plan.shape.heads
    require_tables_fit(heads, plan.kept, min(plan.kept, MIN_KEPT))
    require_training_fits(plan, device)
