"""What a model of any kind gives its users, with any of its layers left out or changed."""

import tempfile
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ... import environment
from ...arrays import Floats
from ..loading import networks, sentence_models
from ..loading.checkpoints import Checkpoint
from ..plan import Plan
from ..tokenising.passages import Encoded, Texts
from .model import Model

Start = tuple[int, Tensor] | None
_IN_MEMORY_BYTES = 2**28  # More states than this are mapped from a temporary file.
_T = TypeVar("_T")


def load_whole(checkpoint: Checkpoint, device: str) -> Model:
    """Load a model as its users do: with its head, or an embedder with its own modules."""
    if networks.kind_of(checkpoint) == "embedder":
        return Model(checkpoint, device, pipeline=sentence_models.load(checkpoint))
    model = Model(checkpoint, device, with_head=True)
    if model.kind == "masked" and model.tokenizer.mask_token_id is None:
        raise model.refusal("it is an encoder, and its tokenizer has no mask token")
    return model


def load_to_cut(checkpoint: Checkpoint, device: str) -> Model:
    """The same, but refuse it unless leaving out a block leaves out a layer."""
    model, cannot = load_whole(checkpoint, device), "layers cannot be dropped from it, since"
    if not model.layout.chained:
        raise model.refusal(f"{cannot} it does work of its own between its blocks")
    reuse = f"{cannot} later blocks reuse what earlier ones compute, such as keys and values"
    texts, whole = [Encoded(model.trial_texts()[0])], Plan.first(model.depth)
    with model.refusing(reuse):
        (states,), expected = block_states(model, texts), final(model, texts, whole)
        # Starting at the last block from its stored input must give what a whole pass does.
        start = model.depth - 1, states[None, -2].to(model.device)
        model.forward(features_of(model, texts), Plan.first(model.depth, [1]), finish=False)
        if not model.is_close(final(model, texts, whole, start), expected):
            raise model.refusal(reuse)
    return model


def is_multi_label(model: Model) -> bool:
    return getattr(model.network.config, "problem_type", "") == "multi_label_classification"


def features_of(model: Model, batch: Texts) -> dict[str, Any]:
    return model.padded([one.inputs for one in batch]) | batch[0].shares


def alike(texts: Texts) -> list[list[int]]:
    """The places of the texts that may share a batch."""
    groups: dict[str, list[int]] = {}
    for at, one in enumerate(texts):
        groups.setdefault(repr(one.shares), []).append(at)
    return list(groups.values())


def for_each(
    model: Model, texts: Texts, work: Callable[[Model, list[int], Any], Sequence[_T]]
) -> list[_T]:
    """As `Model.in_batches`. `work` is given a batch's places, and its texts."""
    found: dict[int, _T] = {}
    for places in alike(texts):

        def run(own: Model, chosen: np.ndarray, places: list[int] = places) -> Sequence[_T]:
            batch = [places[at] for at in chosen]
            return work(own, batch, [texts[at] for at in batch])

        done = model.in_batches([len(texts[at]) for at in places], run)
        found |= zip(places, done, strict=True)
    return [found[at] for at in range(len(texts))]


def block_states(model: Model, texts: Texts) -> list[Tensor]:
    """Each text's (layers from 0, tokens, width). None has passed the final norm."""
    lengths = list(map(len, texts))
    shape = (model.depth + 1, sum(lengths), model.width)
    if (size := 4 * int(np.prod(shape))) > _IN_MEMORY_BYTES:
        environment.require_room("results", size)
        with tempfile.TemporaryFile(dir=environment.writable_folder("results")) as file:
            room = torch.from_numpy(np.memmap(file, np.float32, "w+", shape=shape))
    else:
        room = torch.empty(shape)
    states = list(room.split(lengths, dim=1))

    def run(model: Model, places: list[int], batch: Texts) -> list[int]:
        def read(layer: int, found: Tensor) -> None:
            if not found.isfinite().all():
                raise model.not_finite()
            for at, own in zip(places, found, strict=True):
                states[at][layer] = own[: lengths[at]]

        model.forward(features_of(model, batch), read=read, finish=False)
        return places

    for_each(model, texts, run)
    return states


def start_from(model: Model, layer: int, states: Sequence[Tensor]) -> tuple[int, Tensor]:
    """Each text has its (tokens, width) after this layer."""
    return layer, pad_sequence(list(states), True).to(model.device, model.network.dtype)


def start_of(model: Model, plan: Plan, states: Sequence[Tensor], places: list[int]) -> Start:
    """Given the texts' `block_states`, no layer before the plan's first change is run again."""
    layer = model.unchanged_by(plan)
    return start_from(model, layer, [states[at][layer] for at in places]) if states else None


def final(
    model: Model, batch: Texts, plan: Plan, start: Start = None, gradients: bool = False
) -> Tensor:
    """An embedder's vectors, or else the head's logits."""
    features = features_of(model, batch)
    mask = features["attention_mask"][..., None]
    output = model.forward(features, plan, start=start, gradients=gradients)
    if model.kind != "embedder":
        return output.logits.float()
    vectors = (
        output["sentence_embedding"] if model.pipeline else (output[0] * mask).sum(1) / mask.sum(1)
    )
    if not plan.dense:
        return vectors.float()
    weight, bias = (plan.dense[name].to(model.device).float() for name in ("weight", "bias"))
    mapped = functional.linear(vectors.float(), weight, bias).float()
    return functional.normalize(mapped) if sentence_models.normalises(model.pipeline) else mapped


def outputs(model: Model, texts: Texts, plan: Plan, states: Sequence[Tensor] = ()) -> list[Floats]:
    """Each text's vector or logits. A token classifier has a row of logits for each token."""

    def run(model: Model, places: list[int], batch: Texts) -> list[Floats]:
        found = final(model, batch, plan, start_of(model, plan, states, places)).cpu().numpy()
        return [
            own[: len(one)] if own.ndim > 1 else own for own, one in zip(found, batch, strict=True)
        ]

    return for_each(model, texts, run)
