"""A BERT-like model's states on the CPU, equal to the library's but for rounding.

Sentences lie end to end in one table, so nothing is padded. Each thread has a batch of its own,
and the last block works out only the tokens that are wanted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..arrays import Floats
from . import products
from .stacks import Block, Stack

_BATCH_TOKENS = 4096
_SHORT = 128
"""Past this many tokens, a sentence's scores are never all held at once."""
_ALIGNMENT, _CACHED_ROWS = 64, 128


@dataclass(frozen=True)
class Wanted:
    """A sentence as the model takes it, and the positions whose states are asked for."""

    inputs: dict[str, list[int]]
    positions: list[int]

    @property
    def length(self) -> int:
        return len(self.inputs["input_ids"])


def states(stack: Stack, sentences: Sequence[Wanted]) -> Floats:
    """(positions, layers from 0, width). It is quickest when equal lengths are together."""
    threads, lengths = torch.get_num_threads(), np.array([one.length for one in sentences])
    count = threads * -(-lengths.sum() // (threads * _BATCH_TOKENS))
    middles = np.cumsum(lengths) - lengths / 2  # The batches have as many tokens as each other.
    numbered = zip(middles * count // lengths.sum(), sentences, strict=True)
    batches = [[one for _, one in same] for _, same in groupby(numbered, lambda pair: pair[0])]
    run = partial(_run, stack, products.quickest())
    with products.single_threads() as pool:
        return np.concatenate(list(pool.map(run, batches)))


@torch.inference_mode()
def _run(stack: Stack, product: products.Product, sentences: list[Wanted]) -> Floats:
    batch = _Batch(stack, product, sentences)
    x = batch.embed()
    found = [x[batch.rows]]
    for block in stack.blocks[:-1]:
        x = batch.finish(block, x, batch.attend(block, x))
        found.append(x[batch.rows])
    last = stack.blocks[-1]
    found.append(batch.finish(last, x[batch.rows], batch.attend_from_wanted(last, x)))
    return torch.stack(found, dim=1).numpy()


def _room(values: int) -> Tensor:
    """For every block's large tables. NumPy gets huge pages, but leaves the aligning to us."""
    raw = np.empty(4 * values + _ALIGNMENT, np.uint8)
    return torch.from_numpy(raw[-raw.ctypes.data % _ALIGNMENT :][: 4 * values].view(np.float32))


def _attend_in_place(queries: Tensor, keys: Tensor, values: Tensor) -> None:
    """Each is (sentences, heads, tokens, size). The outcome takes the queries' place."""
    if queries.shape[2] > _SHORT:
        queries.copy_(functional.scaled_dot_product_attention(queries, keys, values))
        return
    with np.errstate(all="ignore"):  # NumPy multiplies small tables where they lie.
        scores = torch.from_numpy(queries.numpy() @ keys.mT.numpy())
        weights = scores.mul_(queries.shape[3] ** -0.5).softmax(-1)
        np.matmul(weights.numpy(), values.numpy(), out=queries.numpy())


def _normalise(x: Tensor, bias: Tensor, norm: nn.LayerNorm) -> None:
    """In place, and by a few rows, which stay in the processor's cache."""
    for rows in x.split(_CACHED_ROWS):
        rows.copy_(norm(rows.add_(bias)))


class _Batch:
    """`x` is (tokens, width) throughout.

    Attention leaves out two biases. The keys' adds the same to all of a query's scores, and the
    values' passes whole through weights that sum to 1, so `finish` adds it.
    """

    def __init__(self, stack: Stack, product: products.Product, sentences: list[Wanted]) -> None:
        self._stack, self._product, self._sentences = stack, product, sentences
        self._groups = [list(same) for _, same in groupby(sentences, lambda one: one.length)]
        starts = np.cumsum([0, *(one.length for one in sentences)])
        pairs = zip(starts, sentences, strict=False)
        self.rows = torch.tensor([start + at for start, one in pairs for at in one.positions])
        inner, width = stack.blocks[0].widen.weight.shape
        self._room = _room(starts[-1] * max(inner, 3 * width))

    def _table(self, *shape: int) -> Tensor:
        return self._room[: np.prod(shape)].view(shape)

    def embed(self) -> Tensor:
        def inputs(group: list[Wanted]) -> dict[str, Tensor]:
            return {k: torch.tensor([one.inputs[k] for one in group]) for k in group[0].inputs}

        return torch.cat([self._stack.embed(inputs(group)).flatten(0, 1) for group in self._groups])

    def attend(self, block: Block, x: Tensor) -> Tensor:
        tables = self._table(3, *x.shape)
        for table, linear in zip(tables, (block.query, block.key, block.value), strict=True):
            self._product.write(table, x, linear.weight)
        parts = tables.split([len(group) * group[0].length for group in self._groups], dim=1)
        for group, part in zip(self._groups, parts, strict=True):
            part[0] += block.query.bias
            shape = (3, len(group), group[0].length, self._stack.heads, -1)
            _attend_in_place(*part.view(shape).transpose(2, 3))
        return tables[0]

    def attend_from_wanted(self, block: Block, x: Tensor) -> Tensor:
        """No key or value is made: q·(Kx) is (Kᵀq)·x, and a mean of Vx is V times the mean of x."""
        keys, values = (
            linear.weight.unflatten(0, (self._stack.heads, -1))  # (heads, size, width)
            for linear in (block.key, block.value)
        )
        queries = block.query(x[self.rows]).view(-1, *keys.shape[:2]) * keys.shape[1] ** -0.5
        asked = torch.einsum("rhs,hsw->rhw", queries, keys).contiguous()
        for own, tokens in zip(
            asked.split([len(one.positions) for one in self._sentences]),
            x.split([one.length for one in self._sentences]),
            strict=True,
        ):
            torch.matmul((own @ tokens.T).softmax(-1), tokens, out=own)
        return torch.einsum("rhw,hsw->rhs", asked, values).flatten(1)

    def finish(self, block: Block, x: Tensor, mixed: Tensor) -> Tensor:
        """The rest of the block, after attention. It overwrites `x`."""
        self._product.add(x, mixed, block.merge.weight)
        _normalise(x, block.merge(block.value.bias), block.first_norm)
        wide = self._table(len(x), block.widen.out_features)
        self._product.feed_forward(x, block, self._stack.gelu, wide)
        _normalise(x, block.narrow.bias, block.second_norm)
        return x
