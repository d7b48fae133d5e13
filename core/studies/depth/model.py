"""An encoder-decoder Transformer with independent depths, post-norm or pre-norm."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from .recipes import Recipe
from .vocabulary import PAD


def _attend(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None) -> Tensor:
    """From (batch, heads, tokens, size) to (batch, tokens, width). With no mask it is causal."""
    # The CPU's bfloat16 kernel takes eight times as long over the gradient as its float32 one.
    with torch.autocast("cpu", enabled=False):
        q, k, v = (part.float() if part.is_cpu else part for part in (queries, keys, values))
        mixed = functional.scaled_dot_product_attention(q, k, v, mask, is_causal=mask is None)
    return mixed.transpose(1, 2).flatten(2)


def real_tokens(source: Tensor) -> Tensor:
    """The mask for attending to a (batch, tokens)."""
    return (source != PAD)[:, None, None, :]


class Projection(nn.Linear):
    """To `count` tensors at once, such as queries, keys and values, each split into heads."""

    def __init__(self, recipe: Recipe, count: int) -> None:
        super().__init__(recipe.width, count * recipe.width)
        self.parts = (count, recipe.heads, recipe.width // recipe.heads)

    def split(self, x: Tensor) -> list[Tensor]:
        return [part.transpose(1, 2) for part in self(x).unflatten(-1, self.parts).unbind(2)]


class Layer(nn.Module):
    def __init__(self, recipe: Recipe, pre_norm: bool, decodes: bool) -> None:
        super().__init__()
        self.pre_norm = pre_norm
        self.own, self.own_merge = Projection(recipe, 3), nn.Linear(recipe.width, recipe.width)
        if decodes:
            self.ask, self.answer = Projection(recipe, 1), Projection(recipe, 2)
            self.cross_merge = nn.Linear(recipe.width, recipe.width)
        self.feed = nn.Sequential(
            nn.Linear(recipe.width, recipe.feed_forward),
            nn.ReLU(inplace=True),
            nn.Linear(recipe.feed_forward, recipe.width),
        )
        self.norms = nn.ModuleList(nn.LayerNorm(recipe.width) for _ in range(2 + decodes))
        self.dropout = nn.Dropout(recipe.dropout)

    def _residual(self, number: int, x: Tensor, branch: Callable[[Tensor], Tensor]) -> Tensor:
        norm = self.norms[number]
        if self.pre_norm:
            return x + self.dropout(branch(norm(x)))
        return norm(x + self.dropout(branch(x)))

    def _look_within(self, x: Tensor, mask: Tensor | None) -> Tensor:
        queries, keys, values = self.own.split(x)
        return self.own_merge(_attend(queries, keys, values, mask))

    def encode(self, x: Tensor, mask: Tensor) -> Tensor:
        x = self._residual(0, x, lambda h: self._look_within(h, mask))
        return self._residual(1, x, self.feed)

    def decode(self, x: Tensor, encoded: Tensor, mask: Tensor) -> Tensor:
        def look_across(h: Tensor) -> Tensor:
            keys, values = self.answer.split(encoded)
            return self.cross_merge(_attend(self.ask.split(h)[0], keys, values, mask))

        x = self._residual(0, x, lambda h: self._look_within(h, None))
        return self._residual(2, self._residual(1, x, look_across), self.feed)


class Translator(nn.Module):
    """One table of pieces serves both inputs and the output; positions are sinusoids."""

    def __init__(self, recipe: Recipe, pieces: int, encoder: int, decoder: int, norm: str) -> None:
        super().__init__()
        pre_norm = norm == "pre"
        self.pieces = nn.Embedding(pieces, recipe.width)
        self.encoder: Any = nn.ModuleList(Layer(recipe, pre_norm, False) for _ in range(encoder))
        self.decoder: Any = nn.ModuleList(Layer(recipe, pre_norm, True) for _ in range(decoder))
        last = nn.LayerNorm if pre_norm else nn.Identity
        self.encoder_norm, self.decoder_norm = last(recipe.width), last(recipe.width)
        self.dropout = nn.Dropout(recipe.dropout)
        nn.init.normal_(self.pieces.weight, std=recipe.width**-0.5)
        for module in self.modules():
            if isinstance(module, nn.Linear):
                nn.init.xavier_uniform_(module.weight, recipe.initial_gain)
                nn.init.zeros_(module.bias)

    def positions(self, count: int) -> Tensor:
        width, device = self.pieces.embedding_dim, self.pieces.weight.device
        rates = 10_000 ** (-torch.arange(0, width, 2, device=device) / width)
        angles = torch.arange(count, device=device)[:, None] * rates
        return torch.cat([angles.sin(), angles.cos()], dim=1)

    def embed(self, ids: Tensor) -> Tensor:
        scale = self.pieces.embedding_dim**0.5
        return self.dropout(self.pieces(ids) * scale + self.positions(ids.shape[1]))

    def encode(self, source: Tensor) -> Tensor:
        """From (batch, tokens) to (batch, tokens, width)."""
        mask, x = real_tokens(source), self.embed(source)
        for layer in self.encoder:
            x = layer.encode(x, mask)
        return self.encoder_norm(x)

    def decode(self, ids: Tensor, encoded: Tensor, mask: Tensor) -> Tensor:
        x = self.embed(ids)
        for layer in self.decoder:
            x = layer.decode(x, encoded, mask)
        return self.decoder_norm(x)

    def forward(self, source: Tensor, ids: Tensor) -> Tensor:
        """Scores for the piece after each of `ids`: (batch, tokens, pieces)."""
        states = self.decode(ids, self.encode(source), real_tokens(source))
        return functional.linear(states, self.pieces.weight)
