"""Training the miniature GPT, and evaluating it along the way."""

import math
import time
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from ....arrays import Floats
from ....errors import LayerscopeError
from ....models import resuming
from ....models.hardware.devices import clock_for
from ....models.hardware.out_of_memory import OutOfMemoryRetry
from ....progress import Progress, saving_if_stopped
from ....store import checkpoints
from ..counts.text import UNKNOWN, Split, Text, Windows
from ..settings import BATCH
from .model import FixedAttention, MiniatureGpt
from .plan import CURVE_TOKENS, EVALUATIONS, FINAL_TOKENS, Architecture, Plan
from .summing import summed_attention

PEAK_LEARNING_RATE, WEIGHT_DECAY = 1e-3, 0.1
SECONDS_BETWEEN_SAVES = 30.0


@dataclass(frozen=True)
class Trained:
    """A trained model, with its scores (`curve`) and attention (`samples`) at each evaluation.

    The attention is averaged over heads. `seconds` counts the training steps only.
    """

    model: MiniatureGpt
    curve: list[dict[str, float]]
    samples: Floats
    seconds: float


def untrained(
    shape: Architecture,
    seed: int,
    device: str,
    softmax: str = "adaptive",
    fixed: FixedAttention | None = None,
) -> MiniatureGpt:
    torch.manual_seed(seed)
    return MiniatureGpt(shape, softmax, fixed).to(device)


def _examples(model: MiniatureGpt, text: Text, windows: Windows) -> tuple[Tensor, Tensor]:
    """Return the hidden state at each position that has a next word, and that word."""
    gathered = text.gather(windows, model.shape.window + 1)
    ids, inside = (torch.from_numpy(array).to(model.words.weight.device) for array in gathered)
    has_next = inside[:, 1:]
    return model(ids[:, :-1])[0][has_next], ids[:, 1:][has_next]


def _backward(model: MiniatureGpt, text: Text, batch: Windows, bfloat16: bool, parts: int) -> float:
    """Backpropagate the batch's mean loss, accumulating over `parts` parts, and return it."""
    model.zero_grad()
    count, total = int((batch.lengths - 1).sum()), 0.0
    for first in range(min(parts, len(batch))):
        # The softmax stays in float32, since the adaptive one cannot mix types.
        with torch.autocast(model.words.weight.device.type, torch.bfloat16, bfloat16):
            states, targets = _examples(model, text, batch[first::parts])
        loss = model.output.loss(states.float(), targets) * (len(targets) / count)
        loss.backward()
        total += loss.item()
    return total


def learning_rate(step: int, steps: int) -> float:
    """Warm up linearly over the first 5% of the steps, then decay linearly to zero."""
    return PEAK_LEARNING_RATE * min((step + 1) / max(1, steps / 20), 1 - step / steps)


def checkpoint_of(plan: Plan) -> str:
    return f"attention-{plan.training_key[:24]}"


def train(
    plan: Plan,
    split: Split,
    sample: Text | None,
    device: str,
    progress: Progress,
    fixed: FixedAttention | None = None,
) -> Trained:
    """Train, or resume from a checkpoint. Each step has its own seed, so both give one result."""
    steps, seed = plan.steps, plan.seed
    model = untrained(plan.shape, seed, device, plan.softmax, fixed)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    checkpoint, saved = checkpoint_of(plan), time.monotonic()
    record, samples = resuming.unpack(checkpoints.load(checkpoint), model, optimiser)
    curve, losses = record.get("curve", []), record.get("losses", [])
    seconds, clock = record.get("seconds", 0.0), clock_for(device)
    retry, bfloat16 = OutOfMemoryRetry(), plan.in_bfloat16(device)
    evaluation_steps = {round(share * steps) for share in EVALUATIONS}

    def evaluate(step: int) -> None:
        scores = held_out_scores(model, split, CURVE_TOKENS)
        curve.append({"step": step, "loss": float(np.mean(losses or np.nan)), **scores})
        losses.clear()
        if sample is None:
            return
        sums = summed_attention(model, sample, np.arange(plan.kept), lambda done, total: None)
        samples[str(step)] = torch.from_numpy(sums.mean(axis=0)[1:, 1:]).float()

    def save(done: int) -> str:
        record = {"step": done, "curve": curve, "losses": losses, "seconds": seconds}
        checkpoints.save(checkpoint, resuming.pack(model, optimiser, record, samples))
        return f"Training is saved at step {done:,} of {steps:,}, and Resume goes on from there."

    if record.get("step", 0) < steps:
        # The weights and Adam's two moments; twice, while one checkpoint replaces another.
        checkpoints.require_room(6 * sum(weights.nbytes for weights in model.parameters()))
    if not curve:
        evaluate(0)
    for step in range(record.get("step", 0), steps):
        with saving_if_stopped(partial(save, step)):
            progress("Training", step, steps)
        started, generator = clock(), np.random.default_rng([seed, step])
        torch.manual_seed(int(generator.integers(2**62)))
        batch = split.examples[generator.integers(len(split.examples), size=BATCH)]
        loss = retry(partial(_backward, model.train(), split.training, batch, bfloat16))
        if not np.isfinite(loss):
            raise LayerscopeError(f"Training diverged at step {step}. Try a smaller model.")
        optimiser.param_groups[0]["lr"] = learning_rate(step, steps)
        optimiser.step()
        losses.append(loss)
        seconds += clock() - started
        if step + 1 in evaluation_steps:
            evaluate(step + 1)
        if step + 1 == steps:
            optimiser.state.clear()  # The weights are kept, for runs that differ only in `top`.
        if step + 1 == steps or time.monotonic() - saved >= SECONDS_BETWEEN_SAVES:
            save(step + 1)
            saved = time.monotonic()
    matrices = [samples[step].numpy() for step in sorted(samples, key=int)]
    return Trained(model, curve, np.array(matrices), seconds)


def held_out_scores(
    model: MiniatureGpt, split: Split, most_tokens: int = FINAL_TOKENS
) -> dict[str, float]:
    """Measure perplexity and accuracy, for the model and a unigram baseline, on the same words.

    Unknown words are neither scored nor predicted, since predicting "unknown" takes no skill.
    """
    counts = np.bincount(split.training.ids, minlength=model.shape.vocabulary) + 1
    unigram, commonest = np.log(counts / counts.sum()), 1 + counts[1:].argmax()
    stride = max(1, math.ceil(len(split.scored) * model.shape.window / most_tokens))
    windows = split.scored[::stride]
    rows = [np.empty((0, 4))]
    model.eval()
    with torch.inference_mode():
        for first in range(0, len(windows), 32):
            states, targets = _examples(model, split.held_out, windows[first : first + 32])
            states, targets = states[targets != UNKNOWN], targets[targets != UNKNOWN]
            log_probs = model.output.log_prob(states)
            of_target = log_probs.gather(1, targets[:, None])[:, 0].cpu().numpy()
            predicted, words = (log_probs[:, 1:].argmax(1) + 1).cpu().numpy(), targets.cpu().numpy()
            columns = [of_target, predicted == words, unigram[words], words == commonest]
            rows.append(np.stack(columns, axis=1))
    scored = np.concatenate(rows)
    if not len(scored):
        raise LayerscopeError("The held-out text has no known word. Raise the vocabulary.")
    log_prob, accuracy, unigram_log_prob, unigram_accuracy = scored.mean(axis=0).tolist()
    return {
        "perplexity": float(np.exp(-log_prob)),
        "accuracy": accuracy,
        "unigram_perplexity": float(np.exp(-unigram_log_prob)),
        "unigram_accuracy": unigram_accuracy,
        "scored_tokens": len(scored),
    }
