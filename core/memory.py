"""Refusing work that would not fit in this machine's memory, and returning what is unused."""

import ctypes
import gc
import sys

import psutil

from .errors import LayerscopeError


def available() -> int:
    """The bytes that a run can use without the machine swapping."""
    return psutil.virtual_memory().available


def for_tables() -> int:
    """The bytes that a result's tables may take while they are built: a quarter of the memory.

    The app holds several results open at once, beside whatever else the machine is doing.
    """
    return min(available(), psutil.virtual_memory().total // 4)


def require(what: str, needed: float, limit: float, advice: str) -> None:
    if needed > limit:
        raise LayerscopeError(
            f"{what} would need about {needed / 1e9:,.1f} GB of memory, and this machine can spare "
            f"{limit / 1e9:,.1f} GB. {advice}"
        )


def give_back() -> None:
    """Return freed memory to the system. Linux's allocator would keep it for each thread."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
