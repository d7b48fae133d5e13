"""Making one vector of a text's tokens, in the ways that sentence-transformers does."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor


def _weighted_mean(states: Tensor) -> Tensor:
    """Each token counts in proportion to its position."""
    weights = torch.arange(1, len(states) + 1, device=states.device, dtype=states.dtype)
    return weights @ states / weights.sum()


# Each takes (tokens, width) and gives (width,).
_POOLINGS: dict[str, Callable[[Tensor], Tensor]] = {
    "mean": lambda states: states.mean(dim=0),
    "first": lambda states: states[0],
    "last": lambda states: states[-1],
    "max": lambda states: states.amax(dim=0),
    "weighted": _weighted_mean,
    "sqrt": lambda states: states.sum(dim=0) / len(states) ** 0.5,
}


def pool(states: Tensor, counts: Sequence[int], poolings: Sequence[str]) -> Tensor:
    """Pool several texts' (tokens, width), of `counts` tokens each: (texts × poolings, width)."""
    texts = states.split(list(counts))
    return torch.stack([_POOLINGS[name](text) for text in texts for name in poolings])
