"""A `Translator`'s decoder, run a piece at a time with a key-value cache.

A step is many small operations, so it calls torch's functions and not the model's modules, whose
dispatch would take longer than the arithmetic.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor, nn

from .model import Layer, Translator
from .vocabulary import PAD

_CPU_PART = 100
# The cache grows by this many tokens, and all are attended to: shorter products are no quicker.
_GROWTH = 16


def encoded_parts(model: Translator, source: Tensor) -> Iterator[tuple[slice, Tensor]]:
    """On a CPU, a part fits the processor's cache, and needs less padding than the whole."""
    size = _CPU_PART if source.is_cpu else len(source)
    for first in range(0, len(source), size):
        part = source[rows := slice(first, first + size)]
        yield rows, model.encode(part[:, : int((part != PAD).sum(1).max())])


class Writer:
    """It writes `beam` outputs, or rows, for each sentence, of up to `longest` pieces.

    Each cache is (layers, keys and values, sentences or rows, heads, tokens, size). A bar is what
    is added to a score: minus infinity for a token that is not there.
    """

    def __init__(self, model: Translator, source: Tensor, beam: int, longest: int) -> None:
        table, layers = model.pieces.weight, len(model.decoder)
        _, heads, size = model.decoder[0].own.parts
        self._model, self._steps = model, [_Step(layer) for layer in model.decoder]
        self._to_scores = table.T.contiguous()  # With few rows, the product is then far quicker.
        self._positions, self._written = model.positions(longest), 0
        self._source = table.new_zeros(layers, 2, len(source), heads, source.shape[1], size)
        for rows, encoded in encoded_parts(model, source):
            for layer, pair in zip(model.decoder, self._source, strict=True):
                for cache, found in zip(pair, layer.answer.split(encoded), strict=True):
                    cache[rows, :, : encoded.shape[1]] = found
        self._source_bar = torch.where(source == PAD, -torch.inf, 0)
        self._output = table.new_zeros(layers, 2, len(source) * beam, heads, 0, size)

    def scores_after(self, pieces: Tensor) -> Tensor:
        """From each row's latest piece to (rows, pieces)."""
        at, table = self._written, self._model.pieces.weight
        self._written += 1
        if at == self._output.shape[4]:
            self._output = nn.functional.pad(self._output, (0, 0, 0, _GROWTH))
        output_bar = table.new_zeros(self._output.shape[4])
        output_bar[at + 1 :] = -torch.inf
        source_bar = self._source_bar.repeat_interleave(self._source.shape[3], dim=0)[:, None]
        x = torch.add(self._positions[at], table[pieces], alpha=table.shape[1] ** 0.5)
        for step, output, source in zip(self._steps, self._output, self._source, strict=True):
            x = step.look_back(x, output, at, output_bar)
            x = step.feed(step.look_across(x, source, source_bar))
        return self._model.decoder_norm(x) @ self._to_scores

    def keep(self, sentences: Tensor, rows: Tensor) -> None:
        """Those that go on, in their new order."""
        self._source, self._output = _kept(self._source, sentences), _kept(self._output, rows)
        self._source_bar = self._source_bar[sentences]


def _kept(cache: Tensor, rows: Tensor) -> Tensor:
    """In place, copying only the rows that move."""
    places = (rows != torch.arange(len(rows), device=rows.device)).nonzero()[:, 0]
    if len(places):
        cache.index_copy_(2, places, cache.index_select(2, rows[places]))
    return cache[:, :, : len(rows)]


class _Step:
    """One layer's work on `x`, which is (rows, width)."""

    def __init__(self, layer: Layer) -> None:
        def parts(*linears: Any) -> list[tuple[Tensor, Tensor]]:
            return [(linear.bias, linear.weight.T) for linear in linears]

        self._entries = parts(layer.own, layer.ask, layer.feed[0])
        self._exits = parts(layer.own_merge, layer.cross_merge, layer.feed[2])
        self._norms: Any = [(n.normalized_shape, n.weight, n.bias, n.eps) for n in layer.norms]
        self._pre_norm = layer.pre_norm

    def _enter(self, branch: int, x: Tensor) -> Tensor:
        bias, weight = self._entries[branch]
        x = torch.layer_norm(x, *self._norms[branch]) if self._pre_norm else x
        return torch.addmm(bias, x, weight)

    def _leave(self, branch: int, x: Tensor, found: Tensor) -> Tensor:
        bias, weight = self._exits[branch]
        x = x.add_(bias).addmm_(found, weight)
        return x if self._pre_norm else torch.layer_norm(x, *self._norms[branch])

    def look_back(self, x: Tensor, cache: Tensor, at: int, bar: Tensor) -> Tensor:
        _, rows, heads, _, size = cache.shape
        made = self._enter(0, x).view(rows, 3, heads, size).transpose(0, 1)
        cache[:, :, :, at] = made[1:]
        return self._leave(0, x, _mixed(made[0].reshape(-1, 1, size), cache, bar).view(x.shape))

    def look_across(self, x: Tensor, cache: Tensor, bar: Tensor) -> Tensor:
        """A sentence's rows are so many queries of its one source."""
        _, sentences, heads, _, size = cache.shape
        queries = self._enter(1, x).view(sentences, -1, heads, size).transpose(1, 2)
        mixed = _mixed(queries.flatten(0, 1), cache, bar).view(queries.shape)
        return self._leave(1, x, mixed.transpose(1, 2).reshape(x.shape))

    def feed(self, x: Tensor) -> Tensor:
        return self._leave(2, x, self._enter(2, x).relu_())


def _mixed(queries: Tensor, cache: Tensor, bar: Tensor) -> Tensor:
    """Both it and `queries` are (sentences or rows times heads, queries, size)."""
    keys, values = cache.flatten(1, 2).unbind()
    scores = torch.baddbmm(bar, queries, keys.mT, alpha=keys.shape[2] ** -0.5)
    return torch.bmm(scores.softmax(-1), values)
