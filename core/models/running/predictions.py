"""What a decoder or a masked model predicts, with any of its layers left out."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ...arrays import Floats, Integers
from ..loading.checkpoints import Checkpoint
from ..plan import Plan
from ..tokenising.passages import Passage
from .model import Model

_HEAD_ROWS = 256  # All the tokens' logits at once would outweigh a small model.


def load_language_model(checkpoint: Checkpoint, device: str) -> Model:
    """Load a model with its head, and refuse it unless leaving out a block leaves out a layer."""
    model = Model(checkpoint, device, with_head=True)
    cannot = "layers cannot be dropped from it, since"
    if not model.is_causal and model.tokenizer.mask_token_id is None:
        raise model.refusal("it is an encoder, and its tokenizer has no mask token")
    if not model.layout.chained:
        raise model.refusal(f"{cannot} it does work of its own between its blocks")
    reuse = f"{cannot} later blocks reuse what earlier ones compute, such as keys and values"
    features, states = model.padded(model.trial_texts()[:1]), list[Tensor]()
    with model.refusing(reuse):
        expected = model.forward(features, read=lambda _, own: states.append(own.clone())).logits
        # Starting at the last block from its stored input must give what a whole pass does.
        (last,) = _last_states(model, features, None, (model.depth - 1, states[-2]))
        model.forward(features, Plan.first(model.depth, without=[1]), finish=False)
        if not model.is_close(torch.cat(list(_logits(model, last))), expected[0]):
            raise model.refusal(reuse)
    return model


def block_states(model: Model, passages: Sequence[Passage]) -> list[Tensor]:
    """Each passage's (layers from 0, tokens, width). None has passed the final norm."""

    def run(model: Model, chosen: Integers) -> list[Tensor]:
        batch, layers = [passages[at] for at in chosen], list[Tensor]()
        features = model.padded([{"input_ids": one.ids} for one in batch])
        model.forward(features, read=lambda _, own: layers.append(own.clone()), finish=False)
        if not (states := torch.stack(layers, dim=1)).isfinite().all():
            raise model.not_finite()
        return [own[:, : len(one)].cpu() for own, one in zip(states, batch, strict=True)]

    return model.in_batches(list(map(len, passages)), run)


def token_losses(
    model: Model, passages: Sequence[Passage], plan: Plan, states: Sequence[Tensor] = ()
) -> list[Floats]:
    """Each passage's loss on each of its targets, in nats.

    Given the passages' `block_states`, no layer before the plan's first change is run again.
    """
    unchanged = sum(layer == place for place, layer in enumerate(plan.layers, 1))

    def run(model: Model, chosen: Integers) -> list[Floats]:
        batch, start = [passages[at] for at in chosen], None
        if states and not plan.weights:
            stored = pad_sequence([states[at][unchanged] for at in chosen], batch_first=True)
            start = unchanged, stored.to(model.device)
        features = model.padded([{"input_ids": one.ids} for one in batch])
        last = _last_states(model, features, plan, start)
        rows = torch.cat([row[one.positions] for row, one in zip(last, batch, strict=True)])
        targets = torch.tensor([n for one in batch for n in one.targets], device=model.device)
        parts = zip(_logits(model, rows, plan), targets.split(_HEAD_ROWS), strict=True)
        losses = torch.cat([functional.cross_entropy(*part, reduction="none") for part in parts])
        return np.split(losses.cpu().numpy(), np.cumsum([len(one.targets) for one in batch])[:-1])

    return model.in_batches(list(map(len, passages)), run)


def likeliest(model: Model, ids: list[int], at: int, plan: Plan, count: int) -> list[int]:
    """The tokens that the model thinks likeliest at one position, the likeliest first."""
    (last,) = _last_states(model, model.padded([{"input_ids": ids}]), plan)
    return next(_logits(model, last[[at]], plan))[0].topk(count).indices.tolist()


def _last_states(
    model: Model,
    features: dict[str, Tensor],
    plan: Plan | None,
    start: tuple[int, Tensor] | None = None,
) -> Tensor:
    kept: dict[str, Tensor] = {}
    model.forward(features, plan, lambda _, own: kept.update(last=own), finish=False, start=start)
    return kept["last"]


def _logits(model: Model, rows: Tensor, plan: Plan | None = None) -> Iterator[Tensor]:
    """Pass the last block's (rows, width) through all that follows it, a few rows at a time.

    Each row goes in as a text of one token, which skips every block.
    """
    for part in rows.split(_HEAD_ROWS):
        features = model.padded([{"input_ids": [0]}] * len(part))
        yield model.forward(features, plan, start=(model.depth, part[:, None])).logits[:, 0].float()
