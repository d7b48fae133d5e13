"""Retrying work in smaller batches when a GPU runs out of memory."""

from collections.abc import Callable
from typing import TypeVar

import torch

from ...errors import LayerscopeError
from .failures import is_out_of_memory

_MAX_DIVISOR = 256
_T = TypeVar("_T")


class OutOfMemoryRetry:
    """Calls `work(divisor)`, which divides its batch size by `divisor`, until the batches fit.

    Each out-of-memory error doubles the divisor, for later calls too. Work that fails must leave
    nothing half done. `advice` is what to tell the user if even the smallest batches do not fit.
    """

    def __init__(self, advice: str = "Choose the device cpu, or a smaller model.") -> None:
        self._divisor, self._advice = 1, advice

    def __call__(self, work: Callable[[int], _T]) -> _T:
        while self._divisor <= _MAX_DIVISOR:
            try:
                return work(self._divisor)
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                self._divisor *= 2
            torch.cuda.empty_cache()  # Within `except`, the traceback still holds the tensors.
        raise LayerscopeError(
            f"The device is out of memory, even with tiny batches. {self._advice}"
        )
