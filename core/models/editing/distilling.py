"""Training a cut model briefly, on unlabelled text, to give the original model's outputs."""

import logging
import time
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...progress import Progress, duration, saving_if_stopped
from ...store import checkpoints
from .. import resuming
from ..hardware.devices import has_bfloat16, kind_of
from ..options import DISTILLING
from ..plan import Plan
from ..running.batching import by_tokens
from ..running.model import Model
from ..running.outputs import alike, features_of, final, is_multi_label
from ..tokenising.passages import Texts
from .cutting import saved_type

_WARM_UP_STEPS, _SECONDS_BETWEEN_SAVES = 10, 60
_log = logging.getLogger(__name__)


def batches_of(model: Model, texts: Texts, seed: int) -> list[Texts]:
    """A batch for each step of the longest training."""
    batches = [
        [texts[places[at]] for at in chosen]
        for places in alike(texts)
        for chosen in by_tokens(
            np.array([len(texts[at]) for at in places]), DISTILLING.batch_tokens, model.can_pad
        )
    ]
    generator = np.random.default_rng(seed)
    order = np.concatenate([generator.permutation(len(batches)) for _ in range(DISTILLING.epochs)])
    return [batches[at] for at in order[: DISTILLING.steps]]


def _loss(model: Model, batch: Texts, small: Tensor, whole: Tensor) -> Tensor:
    if model.kind == "embedder":
        return 1 - functional.cosine_similarity(small, whole).mean()
    if model.kind == "reranker" or is_multi_label(model):
        return functional.mse_loss(small, whole)
    if small.ndim == 3:
        is_real = features_of(model, batch)["attention_mask"] > 0
        small, whole = small[is_real], whole[is_real]
    small, whole = small.log_softmax(dim=1), whole.log_softmax(dim=1)
    return functional.kl_div(small, whole, reduction="batchmean", log_target=True)


class _Student(nn.Module):
    """Float32 copies of the weights of a plan's blocks, and of its linear layer."""

    def __init__(self, model: Model, plan: Plan) -> None:
        super().__init__()
        places = range(len(model.blocks)) if model.shares_blocks else (n - 1 for n in plan.layers)
        named = {
            name: plan.weights.get(name, weights)
            for at in places
            for name, weights in model.blocks[at].named_parameters(f"{model.layout.blocks}.{at}")
        }
        self.copies = nn.ParameterList(
            one.to(model.device, torch.float32, copy=True)
            for one in (*named.values(), *plan.dense.values())
        )
        self._layers, self._names, self._dense = plan.layers, list(named), list(plan.dense)

    def plan(self, tensors: list[Tensor]) -> Plan:
        dense = dict(zip(self._dense, tensors[len(self._names) :], strict=True))
        return Plan(self._layers, dict(zip(self._names, tensors, strict=False)), dense)


def distil(
    model: Model,
    start: Plan,
    batches: list[Texts],
    held_back_loss: Callable[[Plan], float],
    name: str,
    progress: Progress,
) -> tuple[Plan, int]:
    """Return the plan with the lowest held-back loss, which may be `start`, and the steps taken.

    A run that was stopped goes on from the checkpoint with this `name`.
    """
    student, whole = _Student(model, start), Plan.first(model.depth)
    dtype, rate = saved_type(model.checkpoint), DISTILLING.learning_rate(model.kind)
    optimiser = torch.optim.AdamW(student.parameters(), rate, weight_decay=0, fused=True)
    record, best = resuming.unpack(checkpoints.load(name), student, optimiser)
    record = record or {"step": 0, "best_step": 0, "loss": held_back_loss(start)}
    every, saved_at = min(DISTILLING.check_every, max(1, len(batches) // 8)), time.monotonic()

    def save() -> str:
        checkpoints.save(name, resuming.pack(student, optimiser, record, best))
        return f"The training is saved at step {record['step']:,}, and will go on from there."

    first = record["step"]
    while (step := record["step"]) < len(batches):
        if step - record["best_step"] >= DISTILLING.patience * every:
            break
        with saving_if_stopped(save):
            progress("Distilling", step, len(batches))
        with torch.autocast(kind_of(model.device), torch.bfloat16, has_bfloat16(model.device)):
            wanted = final(model, batches[step], whole).clone()
            found = final(model, batches[step], student.plan(list(student.copies)), gradients=True)
        _loss(model, batches[step], found, wanted).backward()
        nn.utils.clip_grad_norm_(student.parameters(), 1)
        share = min((step + 1) / _WARM_UP_STEPS, 1 - step / len(batches))
        optimiser.param_groups[0]["lr"] = share * rate
        optimiser.step()
        optimiser.zero_grad()
        record["step"] += 1
        if step == first + 2:
            seconds = (time.monotonic() - saved_at) / 3 * (len(batches) - step)
            _log.info("Distilling takes up to about %s on %s.", duration(seconds), model.device)
        if record["step"] % every == 0 or record["step"] == len(batches):
            copies = [one.detach().to("cpu", dtype, copy=True) for one in student.copies]
            if (loss := held_back_loss(student.plan(copies))) < record["loss"]:
                record |= {"loss": loss, "best_step": record["step"]}
                best = {str(at): one for at, one in enumerate(copies)}
        if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
            save()
            saved_at = time.monotonic()
    checkpoints.remove(name)
    trained = student.plan([best[str(at)] for at in range(len(best))]) if best else start
    return trained, record["step"]
