"""Attention summed over every stride-1 window of a text.

Both methods return (heads, words + 1, words + 1), query word by key word. Row and column 0 pool all
but the `kept` words, so each head's matrix sums to the number of query positions.
"""

from collections.abc import Callable
from functools import partial
from typing import cast

import numpy as np
import torch
from torch import Tensor

from ....arrays import Floats, Integers
from ....models.hardware.devices import summing_device
from ....models.hardware.out_of_memory import OutOfMemoryRetry
from ..counts.text import Text, slot_table
from .model import Block, MiniatureGpt

# The size of a batch on a CPU, for each method, and how many times larger it is on a GPU.
_LOOKUP_SCORES, _FORWARD_TOKENS, _GPU_FACTOR = 2**17, 5120, 16
Report = Callable[[int, int], None]


def summed_attention(model: MiniatureGpt, text: Text, kept: Integers, report: Report) -> Floats:
    model.eval()
    with torch.inference_mode():
        method = by_lookup if len(model.blocks) == 1 else by_forward_pass
        return OutOfMemoryRetry()(partial(method, model, text, kept, report))


def _batch_size(on_cpu: int, device: torch.device, parts: int) -> int:
    return on_cpu * (1 if device.type == "cpu" else _GPU_FACTOR) // parts


class _Sums:
    """Running totals of attention, in float64, by head and pair of words."""

    def __init__(self, heads: int, kept: Integers, device: torch.device) -> None:
        self._side, self._device = len(kept) + 1, summing_device(str(device))
        self._slots = torch.from_numpy(slot_table(kept)).to(device).long()
        self._sums = torch.zeros(heads, self._side**2, dtype=torch.float64, device=self._device)

    def add(self, queries: Tensor, keys: Tensor, weights: Tensor) -> None:
        """Add `weights`, (heads, ...). `queries` and `keys` are ids that broadcast to (...)."""
        rows, columns = (
            self._slots[ids.clamp(max=len(self._slots) - 1)] for ids in (queries, keys)
        )
        pairs = rows * self._side + columns
        added = weights.flatten(1).to(self._device).double()
        self._sums.index_add_(1, pairs.flatten().to(self._device), added)

    def matrices(self) -> Floats:
        return self._sums.unflatten(1, (self._side, -1)).cpu().numpy()


def by_forward_pass(
    model: MiniatureGpt, text: Text, kept: Integers, report: Report, parts: int = 1
) -> Floats:
    """Run the model on every window."""
    shape, device = model.shape, model.words.weight.device
    windows = text.windows(shape.window)
    sums = _Sums(shape.blocks * shape.heads, kept, device)
    step = max(1, _batch_size(_FORWARD_TOKENS, device, parts) // shape.window)
    for first in range(0, len(windows), step):
        report(first, len(windows))
        gathered = text.gather(windows[first : first + step], shape.window)
        ids, inside = (torch.from_numpy(array).to(device) for array in gathered)
        attention = model(ids)[1] * inside[:, None, :, None]
        sums.add(ids[:, :, None], ids[:, None, :], attention.transpose(0, 1))
    return sums.matrices()


def by_lookup(
    model: MiniatureGpt, text: Text, kept: Integers, report: Report, parts: int = 1
) -> Floats:
    """Sum a one-block model's attention from precomputed dot products, with no forward pass.

    A query or key is a word's vector plus a position's, so a score is the sum of four dot products.
    The three that involve a position are looked up in small matrices. The word-word one is the same
    in every window that holds both tokens, so it is computed once.
    """
    size, heads = model.shape.window, model.shape.heads
    attn, device = cast(Block, model.blocks[0]).self_attn, model.words.weight.device
    word_q, word_k, _ = attn.split_heads(attn.qkv_proj(model.words.weight))  # (heads, words, d)
    pos_q, pos_k, _ = attn.split_heads(model.positions.weight @ attn.qkv_proj.weight.T)
    scale = word_q.shape[-1] ** -0.5
    word_q, word_k, pos_q = (word_q * scale).contiguous(), word_k.contiguous(), pos_q * scale
    word_pos, pos_word = pos_k @ word_q.mT, pos_q @ word_k.mT  # (heads, position, word)
    pos_pos = pos_q @ pos_k.mT

    all_lengths = text.window_lengths(size)
    sums = _Sums(heads, kept, device)
    step = max(size, _batch_size(_LOOKUP_SCORES, device, parts) // (size * heads))
    for first in range(0, len(text.ids), step):
        report(first, len(text.ids))
        lengths = torch.from_numpy(all_lengths[first : first + step]).to(device)
        count = len(lengths)
        # These windows' tokens, in whole tiles of `size`, after one tile of earlier ones.
        span = np.arange(first - size, first + (count // size + 2) * size)
        padded = torch.from_numpy(text.ids.take(span, mode="clip")).to(device).long()
        ids = padded[size:]
        earlier = padded[1:].unfold(0, size, 1).T  # [size - 1 - d, n]: the id d tokens before n
        word_word = _banded_scores(word_q[:, ids], word_k[:, padded], size)
        as_query, as_key = word_pos[:, :, ids], pos_word[:, :, ids]
        weights = torch.zeros_like(word_word)
        for i in range(size):  # Position i of each window attends to positions 0 to i.
            band = (slice(None), slice(size - 1 - i, None), slice(i, i + count))
            scores = word_word[band] + as_query[:, : i + 1, i : i + count]
            scores += as_key[:, i, : i + count].unfold(1, count, 1)
            scores += pos_pos[:, i, : i + 1, None]
            weights[band] += scores.softmax(1).mul_(lengths > i)
        sums.add(ids, earlier, weights)
    return sums.matrices()


def _banded_scores(queries: Tensor, keys: Tensor, size: int) -> Tensor:
    """Dot each query with the `size` keys up to its own. `keys` start one tile before `queries`.

    Element [head, size - 1 - d, n] is for query n and the key d tokens before it.
    """
    tiles = queries.unflatten(1, (-1, size)) @ keys.unfold(1, 2 * size, size)  # (.., size, 2 size)
    steps = torch.arange(size, device=queries.device)
    band = tiles[:, :, steps[:, None], steps[:, None] + steps + 1]
    return band.flatten(1, 2).mT.contiguous()
