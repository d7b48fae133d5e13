"""What a decoder or a masked model predicts, with any of its layers left out."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ...arrays import Floats
from ..plan import Plan
from ..tokenising.passages import Passage
from .model import Model
from .outputs import features_of, for_each, start_of

_HEAD_ROWS = 256  # All the tokens' logits at once would outweigh a small model.


def token_losses(
    model: Model,
    passages: Sequence[Passage],
    plan: Plan,
    states: Sequence[Tensor] = (),
    zero_one: bool = False,
) -> list[Floats]:
    """Each passage's loss on each of its targets: in nats, or else 1 unless it is the likeliest.

    `states` are the passages' `block_states`, if they are at hand.
    """

    def loss(logits: Tensor, targets: Tensor) -> Tensor:
        if zero_one:
            return (logits.argmax(dim=1) != targets).float()
        return functional.cross_entropy(logits, targets, reduction="none")

    def run(model: Model, places: list[int], batch: Sequence[Passage]) -> list[Floats]:
        start = start_of(model, plan, states, places)
        last = _last_states(model, features_of(model, batch), plan, start)
        rows = torch.cat([row[one.positions] for row, one in zip(last, batch, strict=True)])
        targets = torch.tensor([n for one in batch for n in one.targets], device=model.device)
        parts = zip(logits_of(model, rows, plan), targets.split(_HEAD_ROWS), strict=True)
        losses = torch.cat([loss(*part) for part in parts])
        return np.split(losses.cpu().numpy(), np.cumsum([len(one.targets) for one in batch])[:-1])

    return for_each(model, passages, run)


def likeliest(model: Model, ids: list[int], at: int, plan: Plan, count: int) -> list[int]:
    """The tokens that the model thinks likeliest at one position, the likeliest first."""
    (last,) = _last_states(model, model.padded([{"input_ids": ids}]), plan)
    return next(logits_of(model, last[[at]], plan))[0].topk(count).indices.tolist()


def _last_states(
    model: Model,
    features: dict[str, Tensor],
    plan: Plan | None,
    start: tuple[int, Tensor] | None = None,
) -> Tensor:
    kept: dict[str, Tensor] = {}
    model.forward(features, plan, lambda _, own: kept.update(last=own), finish=False, start=start)
    return kept["last"]


def logits_of(model: Model, rows: Tensor, plan: Plan | None = None) -> Iterator[Tensor]:
    """Pass the last block's (rows, width) through all that follows it, a few rows at a time.

    Each row goes in as a text of one token, which skips every block.
    """
    for part in rows.split(_HEAD_ROWS):
        features = model.padded([{"input_ids": [0]}] * len(part))
        logits = model.forward(features, plan, start=(model.depth, part[:, None])).logits
        yield logits.flatten(1).float()
