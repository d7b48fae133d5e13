"""The quicker of torch's and NumPy's float32 matrix products, on one thread of this CPU.

Torch's is a fifth quicker on a Xeon. On some AMD processors NumPy's is half as quick again.
"""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch import Tensor

# NumPy must win by this much, so that a machine makes the same choice, and rounding, every time.
_MARGIN = 1.15


class Product:
    """`x` is (rows, inputs) and `weight` (outputs, inputs), as in a linear layer."""

    def write(self, out: Tensor, x: Tensor, weight: Tensor) -> Tensor:
        return torch.mm(x, weight.T, out=out)

    def add(self, onto: Tensor, x: Tensor, weight: Tensor) -> Tensor:
        return onto.addmm_(x, weight.T)


class NumPyProduct(Product):
    def write(self, out: Tensor, x: Tensor, weight: Tensor) -> Tensor:
        with np.errstate(all="ignore"):  # Like torch, it leaves the caller to find a NaN.
            np.matmul(x.numpy(), weight.detach().numpy().T, out=out.numpy())
        return out

    def add(self, onto: Tensor, x: Tensor, weight: Tensor) -> Tensor:
        return onto.add_(self.write(torch.empty_like(onto), x, weight))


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

    usual, other = Product(), NumPyProduct()
    with single_threads() as pool:
        rounds = pool.submit(lambda: [(seconds(usual), seconds(other)) for _ in range(5)]).result()
    best = np.min(rounds, axis=0)
    return other if best[1] * _MARGIN < best[0] else usual
