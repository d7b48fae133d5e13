"""The miniature GPT of Vanni, Longrée and Mayaffre: causal, post-norm, with learned positions."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from .settings import Architecture

_DROPOUT = 0.1
_CLUSTERS = (500, 2500)
Fixed = Callable[[Tensor], Tensor]
"""Attention that is not learned: from (batch, tokens) ids to (batch, query, key)."""


class Block(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)
        self.first_norm = nn.LayerNorm(width)
        self.widen = nn.Linear(width, width)
        self.narrow = nn.Linear(width, width)
        self.second_norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(_DROPOUT)

    def by_head(self, projected: Tensor) -> Tensor:
        """(..., tokens, 3 * width) to queries, keys and values: (3, ..., heads, tokens, size)."""
        return projected.unflatten(-1, (3, self.heads, -1)).movedim(-3, 0).transpose(-2, -3)

    def forward(self, x: Tensor, fixed: Tensor | None = None) -> tuple[Tensor, Tensor]:
        if fixed is None:
            queries, keys, values = self.by_head(self.project(x))
            scores = queries @ keys.mT / queries.shape[-1] ** 0.5  # (batch, heads, query, key)
            future = torch.full_like(scores[0, 0], -torch.inf).triu(1)
            attention = (scores + future).softmax(-1)
            mixed = (attention @ values).transpose(1, 2).flatten(2)  # (batch, tokens, width)
        else:  # Every head is the same, and needs no query or key.
            own = slice(-x.shape[-1], None)
            values = functional.linear(x, self.project.weight[own], self.project.bias[own])
            attention, mixed = fixed[:, None], fixed @ values
        x = self.first_norm(x + self.dropout(self.merge(mixed)))
        return self.second_norm(x + self.dropout(self.narrow(self.widen(x).relu()))), attention


class AdaptiveSoftmax(nn.AdaptiveLogSoftmaxWithLoss):
    """As large as a full one, but rare words cost little."""

    def __init__(self, width: int, vocabulary: int) -> None:
        cutoffs = [n for n in _CLUSTERS if n < vocabulary] or [vocabulary - 1]
        super().__init__(width, vocabulary, cutoffs, div_value=1.0, head_bias=True)

    def loss(self, states: Tensor, words: Tensor) -> Tensor:
        return self(states, words).loss


class FullSoftmax(nn.Module):
    """Its weights are named as those of an adaptive softmax with no clusters."""

    def __init__(self, width: int, vocabulary: int) -> None:
        super().__init__()
        self.head = nn.Linear(width, vocabulary)

    def loss(self, states: Tensor, words: Tensor) -> Tensor:
        return functional.cross_entropy(self.head(states), words)

    def log_prob(self, states: Tensor) -> Tensor:
        return self.head(states).log_softmax(-1)


class MiniatureGpt(nn.Module):
    def __init__(self, shape: Architecture, softmax: str, fixed: Fixed | None) -> None:
        super().__init__()
        self.shape, self.fixed = shape, fixed
        self.words = nn.Embedding(shape.vocabulary, shape.width)
        self.positions = nn.Embedding(shape.window, shape.width)
        self.blocks = nn.ModuleList(Block(shape.width, shape.heads) for _ in range(shape.blocks))
        output = AdaptiveSoftmax if softmax == "adaptive" else FullSoftmax
        self.output = output(shape.width, shape.vocabulary)
        for table in (self.words, self.positions):
            nn.init.normal_(table.weight, std=0.02)

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """(batch, tokens) to final states, and attention: (batch, all heads, query, key)."""
        x = self.words(ids) + self.positions.weight[: ids.shape[1]]
        attentions, fixed = [], self.fixed(ids) if self.fixed else None
        for block in self.blocks:
            x, attention = block(x, fixed)
            attentions.append(attention)
        return x, torch.cat(attentions, dim=1)
