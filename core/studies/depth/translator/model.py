"""An encoder-decoder Transformer with independent depths, post-norm or pre-norm."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..recipes import Recipe
from .cache import KeysValues, KeyValueCache
from .vocabulary import PAD


def padding_mask(source: Tensor) -> Tensor:
    """(batch, 1, 1, tokens), to add to attention scores: minus infinity at padding, else 0."""
    return torch.where(source == PAD, -torch.inf, 0)[:, None, None, :]


def _attend(q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None, causal: bool = False) -> Tensor:
    """Scaled dot-product attention: (batch, heads, tokens, head size) -> (batch, tokens, width)."""
    if q.dtype == torch.bfloat16 and q.is_cpu:
        # On a CPU, the backward pass takes eight times as long in bfloat16 as in float32.
        with torch.autocast("cpu", enabled=False):
            return _attend(q.float(), k.float(), v.float(), mask, causal)
    attended = functional.scaled_dot_product_attention(q, k, v, mask, is_causal=causal)
    return attended.transpose(1, 2).flatten(2)


class Projection(nn.Linear):
    """One matmul that makes `count` of the queries, keys and values."""

    def __init__(self, recipe: Recipe, count: int) -> None:
        super().__init__(recipe.width, count * recipe.width)
        self.sizes = (count, recipe.heads, recipe.width // recipe.heads)

    def by_head(self, x: Tensor) -> tuple[Tensor, ...]:
        """(batch, tokens, width) -> `count` tensors of (batch, heads, tokens, head size)."""
        return self(x).view(*x.shape[:2], *self.sizes).transpose(1, 3).unbind(2)


class SelfAttention(nn.Module):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.qkv_proj = Projection(recipe, 3)
        self.out_proj = nn.Linear(recipe.width, recipe.width)

    def forward(self, x: Tensor, mask: Tensor | None, cache: KeysValues | None = None) -> Tensor:
        """Causal if there is no mask. With a cache, `x` is one token, stored in its last slot."""
        q, k, v = self.qkv_proj.by_head(x)
        if cache is None:
            return self.out_proj(_attend(q, k, v, mask, causal=mask is None))
        keys, values = cache
        keys[:, :, -1:], values[:, :, -1:] = k, v
        return self.out_proj(_attend(q, keys, values, None))


class CrossAttention(nn.Module):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.q_proj = Projection(recipe, 1)
        self.kv_proj = Projection(recipe, 2)
        self.out_proj = nn.Linear(recipe.width, recipe.width)

    def forward(self, x: Tensor, encoded: Tensor, mask: Tensor, cache: KeysValues | None) -> Tensor:
        k, v = self.kv_proj.by_head(encoded) if cache is None else cache
        # In beam search, a sentence's hypotheses become several queries of one copy of its source.
        (q,) = self.q_proj.by_head(x.view(k.shape[0], -1, x.shape[2]))
        return self.out_proj(_attend(q, k, v, mask)).view_as(x)


class Layer(nn.Module):
    """An encoder layer, or with `is_decoder` a decoder layer, which adds cross-attention."""

    def __init__(self, recipe: Recipe, pre_norm: bool, is_decoder: bool) -> None:
        super().__init__()
        self.pre_norm, self.is_decoder, self.dropout = pre_norm, is_decoder, recipe.dropout
        self.self_attn = SelfAttention(recipe)
        if is_decoder:
            self.cross_attn = CrossAttention(recipe)
        self.fc1 = nn.Linear(recipe.width, recipe.feed_forward)
        self.fc2 = nn.Linear(recipe.feed_forward, recipe.width)
        sublayers = 3 if is_decoder else 2
        self.norms = nn.ModuleList(nn.LayerNorm(recipe.width) for _ in range(sublayers))

    def forward(
        self,
        x: Tensor,
        source_mask: Tensor,
        encoded: Tensor | None = None,
        target_cache: KeysValues | None = None,
        source_cache: KeysValues | None = None,
    ) -> Tensor:
        """(batch, tokens, width) in and out. A decoder layer needs `encoded`, or the two caches."""
        norms = list(self.norms)
        if self.is_decoder:
            x = self._residual(norms[0], self.self_attn, x, None, target_cache)
            x = self._residual(norms[1], self.cross_attn, x, encoded, source_mask, source_cache)
        else:
            x = self._residual(norms[0], self.self_attn, x, source_mask)
        return self._residual(norms[-1], self._mlp, x)

    def _mlp(self, x: Tensor) -> Tensor:
        return self.fc2(self.fc1(x).relu_())

    def _residual(
        self, norm: nn.Module, sublayer: Callable[..., Tensor], x: Tensor, *arguments: object
    ) -> Tensor:
        output = sublayer(norm(x) if self.pre_norm else x, *arguments)
        x = x + torch.dropout(output, self.dropout, self.training)
        return x if self.pre_norm else norm(x)


class Translator(nn.Module):
    """Source, target and output share one embedding matrix. Positions are sinusoids."""

    def __init__(
        self, recipe: Recipe, subwords: int, encoder: int, decoder: int, norm: str
    ) -> None:
        super().__init__()
        self.recipe, pre_norm = recipe, norm == "pre"
        self.embedding = nn.Embedding(subwords, recipe.width)
        self.encoder = nn.ModuleList(Layer(recipe, pre_norm, False) for _ in range(encoder))
        self.decoder = nn.ModuleList(Layer(recipe, pre_norm, True) for _ in range(decoder))
        final_norm = nn.LayerNorm if pre_norm else nn.Identity
        self.encoder_norm, self.decoder_norm = final_norm(recipe.width), final_norm(recipe.width)
        nn.init.normal_(self.embedding.weight, std=recipe.width**-0.5)
        for module in self.modules():
            if isinstance(module, nn.Linear):
                nn.init.xavier_uniform_(module.weight, recipe.initial_gain)
                nn.init.zeros_(module.bias)

    @property
    def device(self) -> torch.device:
        return self.embedding.weight.device

    def positions(self, count: int) -> Tensor:
        """The encodings of the first `count` positions: (count, width)."""
        width = self.recipe.width
        frequencies = 10_000 ** (-torch.arange(0, width, 2, device=self.device) / width)
        angles = torch.arange(count, device=self.device)[:, None] * frequencies
        return torch.cat([angles.sin(), angles.cos()], dim=1)

    def embed(self, ids: Tensor, positions: Tensor | None = None) -> Tensor:
        """(batch, tokens) -> (batch, tokens, width). By default, positions count from 0."""
        if positions is None:
            positions = self.positions(ids.shape[1])
        x = self.embedding(ids) * self.recipe.width**0.5 + positions
        return torch.dropout(x, self.recipe.dropout, self.training)

    def encode(self, source: Tensor) -> Tensor:
        """(batch, tokens) -> (batch, tokens, width)."""
        mask, x = padding_mask(source), self.embed(source)
        for layer in self.encoder:
            x = layer(x, mask)
        return self.encoder_norm(x)

    def decode(self, ids: Tensor, encoded: Tensor, source_mask: Tensor) -> Tensor:
        """Decode all the target tokens at once: (batch, tokens) -> (batch, tokens, width)."""
        x = self.embed(ids)
        for layer in self.decoder:
            x = layer(x, source_mask, encoded)
        return self.decoder_norm(x)

    def decode_step(self, ids: Tensor, cache: KeyValueCache) -> Tensor:
        """Decode each hypothesis's newest token: (hypotheses, 1) -> (hypotheses, width)."""
        x = self.embed(ids, cache.positions[cache.length])
        for layer, (target, source) in zip(self.decoder, cache.advance(), strict=True):
            x = layer(x, cache.source_mask, None, target, source)
        return self.decoder_norm(x[:, 0])

    def forward(self, source: Tensor, ids: Tensor) -> Tensor:
        """Logits for the token after each of `ids`: (batch, tokens, subwords)."""
        states = self.decode(ids, self.encode(source), padding_mask(source))
        return functional.linear(states, self.embedding.weight)
