"""The quickest of three float32 matrix products, on one thread of this CPU.

Torch's own wins on a Xeon. On AMD processors NumPy's or oneDNN's can be twice as quick.
"""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch import Tensor

from .stacks import Block

# To win by less is to lose, so that a machine makes the same choice, and rounding, every time.
_MARGIN = 1.15
_ROWS = 512


class Product:
    """`x` is (rows, inputs) and `weight` (outputs, inputs), as in a linear layer."""

    def write(self, out: Tensor, x: Tensor, weight: Tensor) -> Tensor:
        return torch.mm(x, weight.T, out=out)

    def add(self, onto: Tensor, x: Tensor, weight: Tensor) -> Tensor:
        return onto.addmm_(x, weight.T)

    def feed_forward(self, x: Tensor, block: Block, gelu: str, room: Tensor) -> None:
        """Adds that layer to `x`, all but its last bias. It may keep the wide table in `room`."""
        self.write(room, x, block.widen.weight).add_(block.widen.bias)
        self.add(x, torch.ops.aten.gelu_(room, approximate=gelu), block.narrow.weight)


class NumPyProduct(Product):
    def write(self, out: Tensor, x: Tensor, weight: Tensor) -> Tensor:
        with np.errstate(all="ignore"):  # Like torch, it leaves the caller to find a NaN.
            np.matmul(x.numpy(), weight.detach().numpy().T, out=out.numpy())
        return out

    def add(self, onto: Tensor, x: Tensor, weight: Tensor) -> Tensor:
        return onto.add_(self.write(torch.empty_like(onto), x, weight))


class OneDnnProduct(Product):
    """It makes a new table for its outcome, so it takes a few rows at a time, to reuse memory."""

    def write(self, out: Tensor, x: Tensor, weight: Tensor) -> Tensor:
        linear = self._packed(weight)
        for part, rows in zip(out.split(_ROWS), x.split(_ROWS), strict=True):
            part.copy_(linear(rows))
        return out

    def add(self, onto: Tensor, x: Tensor, weight: Tensor) -> Tensor:
        linear = self._packed(weight)
        for part, rows in zip(onto.split(_ROWS), x.split(_ROWS), strict=True):
            part.add_(linear(rows))
        return onto

    def feed_forward(self, x: Tensor, block: Block, gelu: str, room: Tensor) -> None:
        widen, narrow = self._packed(block.widen.weight), self._packed(block.narrow.weight)
        for rows in x.split(_ROWS):
            rows.add_(narrow(widen(rows, block.widen.bias, "gelu", gelu)))

    def _packed(self, weight: Tensor) -> Callable[..., Tensor]:
        packed = torch.ops.mkldnn._reorder_linear_weight(weight.detach(), _ROWS)

        def linear(
            x: Tensor, bias: Tensor | None = None, then: str = "none", how: str = ""
        ) -> Tensor:
            return torch.ops.mkldnn._linear_pointwise(x, packed, bias, then, [], how)

        return linear


def available() -> list[Product]:
    """Not every build of torch has oneDNN, and its operators are not public ones."""
    needed = ("_reorder_linear_weight", "_linear_pointwise")
    found = [Product(), NumPyProduct()]
    if all(hasattr(torch.ops.mkldnn, name) for name in needed):
        found.append(OneDnnProduct())
    return found


@contextmanager
def single_threads() -> Iterator[ThreadPoolExecutor]:
    """As many threads as torch has, in each of which an operation uses only that thread."""
    count = torch.get_num_threads()
    pool = ThreadPoolExecutor(count, initializer=torch.set_num_threads, initargs=(1,))
    try:
        with threadpool_limits(1, "blas"), pool:
            yield pool
    finally:
        torch.set_num_threads(count)


@cache
def quickest() -> Product:
    x, weight, out = torch.ones(512, 768), torch.ones(768, 768), torch.ones(512, 768)

    def seconds(product: Product) -> float:
        started = time.perf_counter()
        product.write(out, x, weight)
        return time.perf_counter() - started

    choices = available()
    with single_threads() as pool:
        rounds = pool.submit(lambda: [list(map(seconds, choices)) for _ in range(5)]).result()
    best = np.min(rounds, axis=0)
    return choices[np.argmax(best <= _MARGIN * best.min())]
