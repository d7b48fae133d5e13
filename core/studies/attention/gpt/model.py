"""The miniature GPT of Vanni, Longrée and Mayaffre: causal, post-norm, with learned positions."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from .plan import Architecture

_DROPOUT = 0.1
_CUTOFFS = (500, 2500)


@dataclass(frozen=True)
class FixedAttention:
    """`weights` turns (batch, tokens) ids into (batch, query, key) weights that are not learned.

    They replace the model's own attention, unless they are only a prior: then their logarithm is
    added to its learned scores.
    """

    weights: Callable[[Tensor], Tensor]
    is_prior: bool = False


class CausalSelfAttention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.qkv_proj = nn.Linear(width, 3 * width)
        self.out_proj = nn.Linear(width, width)

    def split_heads(self, qkv: Tensor) -> Tensor:
        """(..., tokens, 3 * width) -> (3, ..., heads, tokens, head size)."""
        return qkv.unflatten(-1, (3, self.heads, -1)).movedim(-3, 0).transpose(-2, -3)

    def forward(self, x: Tensor, fixed: Tensor | None, is_prior: bool) -> tuple[Tensor, Tensor]:
        """Return the output, (batch, tokens, width), and weights, (batch, heads, query, key)."""
        if fixed is not None and not is_prior:  # All heads use these, so only values are needed.
            rows = slice(-x.shape[-1], None)
            v = functional.linear(x, self.qkv_proj.weight[rows], self.qkv_proj.bias[rows])
            return self.out_proj(fixed @ v), fixed[:, None]
        q, k, v = self.split_heads(self.qkv_proj(x))
        scores = q @ k.mT / q.shape[-1] ** 0.5
        if fixed is not None:
            scores = scores + fixed.log()[:, None]
        causal_mask = torch.full_like(scores[0, 0], -torch.inf).triu(1)
        attention = (scores + causal_mask).softmax(-1)
        return self.out_proj((attention @ v).transpose(1, 2).flatten(2)), attention


class Block(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.self_attn = CausalSelfAttention(width, heads)
        self.norm1 = nn.LayerNorm(width)
        self.fc1 = nn.Linear(width, width)
        self.fc2 = nn.Linear(width, width)
        self.norm2 = nn.LayerNorm(width)
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(
        self, x: Tensor, fixed: Tensor | None = None, is_prior: bool = False
    ) -> tuple[Tensor, Tensor]:
        output, attention = self.self_attn(x, fixed, is_prior)
        x = self.norm1(x + self.dropout(output))
        return self.norm2(x + self.dropout(self.fc2(self.fc1(x).relu()))), attention


class AdaptiveSoftmax(nn.AdaptiveLogSoftmaxWithLoss):
    """As many weights as a full softmax, but rare words are scored only when they are targets."""

    def __init__(self, width: int, vocabulary: int) -> None:
        cutoffs = [n for n in _CUTOFFS if n < vocabulary] or [vocabulary - 1]
        super().__init__(width, vocabulary, cutoffs, div_value=1.0, head_bias=True)

    def loss(self, states: Tensor, targets: Tensor) -> Tensor:
        return self(states, targets).loss


class FullSoftmax(nn.Module):
    """An ordinary softmax, with the same methods as the adaptive one."""

    def __init__(self, width: int, vocabulary: int) -> None:
        super().__init__()
        self.head = nn.Linear(width, vocabulary)

    def loss(self, states: Tensor, targets: Tensor) -> Tensor:
        return functional.cross_entropy(self.head(states), targets)

    def log_prob(self, states: Tensor) -> Tensor:
        return self.head(states).log_softmax(-1)


class MiniatureGpt(nn.Module):
    def __init__(self, shape: Architecture, softmax: str, fixed: FixedAttention | None) -> None:
        super().__init__()
        self.shape, self.fixed = shape, fixed
        self.words = nn.Embedding(shape.vocabulary, shape.width)
        self.positions = nn.Embedding(shape.window, shape.width)
        self.blocks = nn.ModuleList(Block(shape.width, shape.heads) for _ in range(shape.blocks))
        output = AdaptiveSoftmax if softmax == "adaptive" else FullSoftmax
        self.output = output(shape.width, shape.vocabulary)
        for embedding in (self.words, self.positions):
            nn.init.normal_(embedding.weight, std=0.02)

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """(batch, tokens) -> states (batch, tokens, width), attention (batch, heads, query, key).

        The heads are those of every block, in order.
        """
        x = self.words(ids) + self.positions.weight[: ids.shape[1]]
        given = (self.fixed.weights(ids), self.fixed.is_prior) if self.fixed else ()
        attentions = []
        for block in self.blocks:
            x, attention = block(x, *given)
            attentions.append(attention)
        return x, torch.cat(attentions, dim=1)
