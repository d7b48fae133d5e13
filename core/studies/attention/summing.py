"""Attention summed over every stride-1 window of a text.

Both routes return (heads, kept + 1, kept + 1), query word by key word. Row and column 0 pool all
the words past the `kept` most frequent, so that each head's table adds up to the query positions.
"""

from collections.abc import Callable
from functools import partial
from typing import cast

import numpy as np
import torch
from torch import Tensor

from ...arrays import Floats
from ...models.devices import summing_device
from ...models.out_of_memory import OutOfMemoryRetry
from .model import Block, MiniatureGpt
from .text import Text

_LOOKUP_CELLS, _FORWARD_TOKENS = 2**17, 5120
_GPU_TIMES = 16
"""How much larger a batch is on a GPU."""
Report = Callable[[int, int], None]


def summed_attention(model: MiniatureGpt, text: Text, kept: int, report: Report) -> Floats:
    model.eval()
    with torch.inference_mode():
        route = by_lookup if len(model.blocks) == 1 else by_forward_pass
        return OutOfMemoryRetry()(partial(route, model, text, kept, report))


def _batch(on_cpu: int, device: torch.device, parts: int) -> int:
    return on_cpu * (1 if device.type == "cpu" else _GPU_TIMES) // parts


class _Sums:
    def __init__(self, heads: int, kept: int, device: torch.device) -> None:
        self._kept, self._device = kept, summing_device(str(device))
        self._table = torch.zeros(heads, (kept + 1) ** 2, dtype=torch.float64, device=self._device)

    def add(self, queries: Tensor, keys: Tensor, weights: Tensor) -> None:
        """`queries` and `keys` are ids that broadcast to one head's part of `weights`."""
        cells = queries * (queries <= self._kept) * (self._kept + 1) + keys * (keys <= self._kept)
        added = weights.flatten(1).to(self._device).double()
        self._table.index_add_(1, cells.flatten().to(self._device), added)

    def tables(self) -> Floats:
        return self._table.unflatten(1, (self._kept + 1, -1)).cpu().numpy()


def by_forward_pass(
    model: MiniatureGpt, text: Text, kept: int, report: Report, parts: int = 1
) -> Floats:
    shape, device = model.shape, model.words.weight.device
    windows = text.windows(shape.window)
    sums = _Sums(shape.blocks * shape.heads, kept, device)
    step = max(1, _batch(_FORWARD_TOKENS, device, parts) // shape.window)
    for first in range(0, len(windows), step):
        report(first, len(windows))
        gathered = text.gather(windows[first : first + step], shape.window)
        ids, inside = (torch.from_numpy(array).to(device) for array in gathered)
        attention = model(ids)[1] * inside[:, None, :, None]
        sums.add(ids[:, :, None], ids[:, None, :], attention.transpose(0, 1))
    return sums.tables()


def by_lookup(model: MiniatureGpt, text: Text, kept: int, report: Report, parts: int = 1) -> Floats:
    """In a first block, a query or key is a word's vector plus a position's.

    So a score is four dot products. Three come from small tables, and the fourth, word by word,
    depends only on two places in the text, whichever window holds them.
    """
    size, heads = model.shape.window, model.shape.heads
    block, device = cast(Block, model.blocks[0]), model.words.weight.device
    word_q, word_k, _ = block.by_head(block.project(model.words.weight))  # (heads, words, d)
    place_q, place_k, _ = block.by_head(model.positions.weight @ block.project.weight.T)
    scale = word_q.shape[-1] ** -0.5
    word_q, word_k, place_q = (word_q * scale).contiguous(), word_k.contiguous(), place_q * scale
    word_place, place_word = place_k @ word_q.mT, place_q @ word_k.mT  # (heads, place, word)
    place_place = place_q @ place_k.mT

    all_lengths = text.window_lengths(size)
    sums = _Sums(heads, kept, device)
    step = max(size, _batch(_LOOKUP_CELLS, device, parts) // (size * heads))
    for first in range(0, len(text.ids), step):
        report(first, len(text.ids))
        lengths = torch.from_numpy(all_lengths[first : first + step]).to(device)
        count = len(lengths)
        # These windows' tokens, in whole tiles of `size`, after one tile of earlier ones.
        span = np.arange(first - size, first + (count // size + 2) * size)
        padded = torch.from_numpy(text.ids.take(span, mode="clip")).to(device).long()
        ids = padded[size:]
        earlier = padded[1:].unfold(0, size, 1).T  # [size - 1 - d, n]: the id d places before n
        near = _nearby_products(word_q[:, ids], word_k[:, padded], size)
        as_query, as_key = word_place[:, :, ids], place_word[:, :, ids]
        weights = torch.zeros_like(near)
        for i in range(size):  # Place i of each window, which looks at places 0 to i.
            band = (slice(None), slice(size - 1 - i, None), slice(i, i + count))
            scores = near[band] + as_query[:, : i + 1, i : i + count]
            scores += as_key[:, i, : i + count].unfold(1, count, 1)
            scores += place_place[:, i, : i + 1, None]
            weights[band] += scores.softmax(1).mul_(lengths > i)
        sums.add(ids, earlier, weights)
    return sums.tables()


def _nearby_products(queries: Tensor, keys: Tensor, size: int) -> Tensor:
    """[head, size - 1 - d, n]: query n times the key d places before. Keys start a tile early."""
    tiles = queries.unflatten(1, (-1, size)) @ keys.unfold(1, 2 * size, size)  # (.., size, 2 size)
    steps = torch.arange(size, device=queries.device)
    band = tiles[:, :, steps[:, None], steps[:, None] + steps + 1]
    return band.flatten(1, 2).mT.contiguous()
