"""Trying work again in smaller batches when a GPU runs out of memory."""

from collections.abc import Callable
from typing import TypeVar

import torch

from ..errors import LayerscopeError

_MOST_PARTS = 256
_T = TypeVar("_T")


class OutOfMemoryRetry:
    """Calls work with a number to divide its batches by. Each shortage doubles it, for good.

    The work must leave nothing half done. `cure` is what to tell the user if nothing fits.
    """

    def __init__(self, cure: str = "Choose the device cpu, or a smaller model.") -> None:
        self._parts, self._cure = 1, cure

    def __call__(self, work: Callable[[int], _T]) -> _T:
        while self._parts <= _MOST_PARTS:
            try:
                return work(self._parts)
            except torch.OutOfMemoryError:
                self._parts *= 2
            torch.cuda.empty_cache()  # Only here has the error let go of the tensors.
        raise LayerscopeError(f"The device is out of memory, even with tiny batches. {self._cure}")
