"""CPU speed-ups for any model's forward pass, using only torch's public API."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode


@contextmanager
def single_threaded_workers() -> Iterator[ThreadPoolExecutor]:
    """A pool with as many workers as torch has threads, each of which computes on one thread.

    Workers with batches of their own never wait for each other, as the threads of one matmul do.
    """
    threads = torch.get_num_threads()
    pool = ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,))
    try:
        with pool:
            yield pool
    finally:
        torch.set_num_threads(threads)


@contextmanager
def on_one_thread() -> Iterator[None]:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@cache
def prefers_onednn() -> bool:
    """On an AMD processor with AVX-512, torch's own matmul can be half as quick as oneDNN's.

    On Intel's processors, and on AMD's without AVX-512, torch's wins.
    """
    cpu = torch.cpu.get_capabilities()
    is_amd, has_avx512 = "AMD" in str(cpu.get("cpu_name")), bool(cpu.get("avx512_f"))
    return is_amd and has_avx512 and torch.backends.mkldnn.is_available()


class QuickLinear(TorchFunctionMode):
    """Within this context, linear layers take the quicker matmul, and can skip unwanted tokens."""

    def __init__(self) -> None:
        super().__init__()
        self._needed: Tensor | None = None
        self._has_attended = False

    def skip_after_attention(self, shape: torch.Size, wanted: tuple[Tensor, ...]) -> None:
        """After the next attention, compute only the `wanted` indices of (sentences, tokens)."""
        self._needed = torch.zeros(shape, dtype=torch.bool)
        self._needed[wanted] = True
        self._has_attended = False

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        if func is functional.linear and not kwargs:
            return self._linear(*args)
        if func is torch.addmm and not kwargs:  # A linear layer that stores its weight transposed.
            bias, x, weight = args
            return _matmul(x, weight.T, bias)
        if func is functional.scaled_dot_product_attention:
            self._has_attended = True
        return func(*args, **(kwargs or {}))

    def _linear(self, x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        if self._needed is None or not self._has_attended or x.shape[:-1] != self._needed.shape:
            return _matmul(x, weight, bias)
        output = x.new_zeros(*x.shape[:-1], len(weight))
        output[self._needed] = _matmul(x[self._needed], weight, bias)
        return output


def _matmul(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """`x @ weight.T + bias`, for `x` of (..., inputs) and `weight` of (outputs, inputs)."""
    if prefers_onednn():
        return functional.linear(x.contiguous().to_mkldnn(), weight, bias).to_dense()
    output = x @ weight.T  # Quicker than `linear`, which first copies the bias to every row.
    return output if bias is None else output.add_(bias)
