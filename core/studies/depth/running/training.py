"""Training one translation model, a segment at a time, and scoring it at the end."""

import math
import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from torch import Tensor
from torch.nn import functional

from ....arrays import Integers
from ....models import resuming
from ....models.hardware.devices import clock_for, has_bfloat16, kind_of
from ....models.hardware.out_of_memory import OutOfMemoryRetry
from ..recipes import EVALUATIONS, Recipe
from ..translator import batches, scoring
from ..translator.decoding import translate
from ..translator.model import Translator
from ..translator.vocabulary import PAD, START, Encoded
from . import hardware
from .tasks import Finished, Paused, Segment

_MAX_GRADIENT_NORM = 1.0
_MEMORY_ADVICE = "Choose a smaller preset, beam or depth. Finished models are kept."


def learning_rate(recipe: Recipe, step: int, steps: int) -> float:
    """Warm up linearly, then decay as the recipe says. Steps count from 1."""
    if recipe.decay == "root":
        return recipe.peak_rate * min(step / recipe.warm_up, (recipe.warm_up / step) ** 0.5)
    warm_up = min(recipe.warm_up, max(1, steps // 2))
    return recipe.peak_rate * min(step / warm_up, (steps + 1 - step) / (steps + 1 - warm_up))


def step_seed(seed: int, step: int) -> int:
    """The seed of one step's dropout. A CPU's generator reads only the low 32 bits.

    The stride is 2**32 over the golden ratio, which keeps different seeds' steps far apart.
    """
    return (seed * 0x9E3779B9 + step) % 2**32


def _logits(model: Translator, source: Integers, target: Integers) -> tuple[Tensor, Tensor]:
    """Return the logits, (tokens, subwords), and the target ids, (tokens), padding included."""
    ids, labels = (torch.from_numpy(a).to(model.device) for a in (source, target))
    logits = model(ids, functional.pad(labels[:, :-1], (1, 0), value=START))
    return logits.flatten(0, 1), labels.flatten()


def backward(logits: Tensor, labels: Tensor, smoothing: float, scale: float) -> float:
    """Backpropagate `scale` times the summed, label-smoothed cross-entropy.

    The gradient is the softmax minus the smoothed target, and computing it directly takes a quarter
    of autograd's time. Returns the mean loss without smoothing.
    """
    with torch.no_grad():
        real = labels != PAD
        gradient = logits.softmax(-1)
        of_label = gradient.gather(1, labels[:, None]).float()
        gradient.scatter_(1, labels[:, None], (of_label - (1 - smoothing)).to(gradient.dtype))
        gradient.sub_(smoothing / logits.shape[1]).mul_((real * scale)[:, None].to(gradient.dtype))
    logits.backward(gradient)
    return -of_label[real].clamp(min=1e-30).log().mean().item()


def dev_loss(model: Translator, data: Encoded, mismatched: bool = False) -> float:
    """Measure the dev loss in nats per token. `mismatched` gives each target the wrong source."""
    sources, targets = data.sources["dev"], data.targets["dev"]
    total = 0.0
    model.eval()
    with torch.inference_mode():
        for batch in batches.by_length(targets.lengths, 50):
            source = sources.padded(np.roll(batch, int(mismatched)))
            logits, labels = _logits(model, source, targets.padded(batch))
            total += functional.cross_entropy(
                logits, labels, ignore_index=PAD, reduction="sum"
            ).item()
    return total / len(targets.ids)


def train(segment: Segment) -> Paused | Finished:
    """Train for one segment. Each step has its own seed, so pausing does not change the result."""
    with hardware.claim(segment.hardware) as device:
        return _train(segment, device)


def _train(segment: Segment, device: str) -> Paused | Finished:
    cell, recipe, data = segment.cell, segment.recipe, segment.data
    deadline = time.monotonic() + segment.seconds
    torch.manual_seed(cell.seed)
    model = Translator(recipe, data.size, cell.encoder, cell.decoder, cell.norm).to(device)
    optimiser = torch.optim.Adam(model.parameters(), betas=(0.9, 0.98), fused=True)
    run, best = resuming.unpack(segment.state, model, optimiser)
    run = run or {"step": 0, "curve": [], "losses": [], "seconds": 0.0}
    fastest = "bfloat16" if has_bfloat16(device) else "float32"
    precision = fastest if recipe.precision == "auto" else recipe.precision
    run |= {"device": device, "precision": precision}
    sources, targets = data.sources["train"], data.targets["train"]
    per_epoch, order = batches.training_batches(
        sources.lengths, targets.lengths, recipe, run["step"]
    )
    steps = recipe.steps_for(per_epoch)
    evaluation_steps = {math.ceil(steps * n / EVALUATIONS) for n in range(1, EVALUATIONS + 1)}
    rows = len(targets.lengths) / per_epoch if recipe.batch_tokens else recipe.batch_sentences
    # Dividing by the mean tokens per batch gives every token the same weight, whatever its batch.
    scale = 1 / (rows * float(targets.lengths.mean()))
    clock = clock_for(device)
    retry = OutOfMemoryRetry(_MEMORY_ADVICE)

    def set_gradients(batch: Integers, parts: int) -> float:
        """Backpropagate a batch, accumulating over `parts` parts, and return its mean loss."""
        model.train().zero_grad()
        loss, tokens = 0.0, targets.lengths[batch].sum()
        for part in np.array_split(batch, min(parts, len(batch))):
            with torch.autocast(kind_of(device), torch.bfloat16, precision == "bfloat16"):
                logits, labels = _logits(model, sources.padded(part), targets.padded(part))
            share = float(targets.lengths[part].sum() / tokens)
            loss += share * backward(logits, labels, recipe.label_smoothing, scale)
        return loss

    for step, batch in zip(range(run["step"] + 1, steps + 1), order, strict=False):
        started = clock()
        torch.manual_seed(step_seed(cell.seed, step))
        run["losses"].append(retry(partial(set_gradients, batch)))
        norm = torch.nn.utils.clip_grad_norm_(model.parameters(), _MAX_GRADIENT_NORM)
        if not math.isfinite(norm.item() + run["losses"][-1]):
            return _diverged(run | {"step": step})
        optimiser.param_groups[0]["lr"] = learning_rate(recipe, step, steps)
        optimiser.step()
        run["step"], run["seconds"] = step, run["seconds"] + clock() - started
        if step in evaluation_steps:
            if not math.isfinite(loss := dev_loss(model, data)):
                return _diverged(run)
            if all(loss < point["dev_loss"] for point in run["curve"]):
                best = {name: value.clone() for name, value in model.state_dict().items()}
            run["curve"].append(
                {"step": step, "loss": float(np.mean(run["losses"])), "dev_loss": loss}
            )
            run["losses"] = []
        if step < steps and (time.monotonic() >= deadline or Path(segment.stop).is_file()):
            return Paused(resuming.pack(model, optimiser, run, best), step / steps)
    model.load_state_dict(best)
    return _score(model, segment, run)


def _record(run: dict[str, Any], status: str) -> dict[str, Any]:
    kept = {name: run[name] for name in ("curve", "device", "precision")}
    return {"status": status, "steps": run["step"], "training_seconds": run["seconds"], **kept}


def _diverged(run: dict[str, Any]) -> Finished:
    return Finished(_record(run, "diverged"), np.zeros((0, 10), np.int32), [])


def _score(model: Translator, segment: Segment, run: dict[str, Any]) -> Finished:
    """Translate and score the dev and test sets, in float32. `model` has its best dev weights."""
    data = segment.data
    chosen = min(run["curve"], key=lambda point: point["dev_loss"])
    retry = OutOfMemoryRetry(_MEMORY_ADVICE)
    model.eval()
    with torch.inference_mode():
        dev, test = (
            data.detokenise(
                retry(partial(translate, model, data.sources[split], segment.recipe.beam))
            )
            for split in ("dev", "test")
        )
    record = _record(run, "done") | {
        "chosen_step": chosen["step"],
        "dev_loss": chosen["dev_loss"],
        "mismatched_loss": dev_loss(model, data, mismatched=True),
        "dev_bleu": scoring.bleu(dev, data.references["dev"]),
        "dev_chrf": scoring.scores(dev, data.references["dev"])["chrf"],
        **scoring.scores(test, data.references["test"]),
    }
    counts = scoring.sentence_counts(test, data.references["test"])
    return Finished(record, counts, test, safetensors.torch.save(model.cpu().state_dict()))
