"""Refusing work that would not fit in this machine's memory, and freeing what is unused."""

import atexit
import ctypes
import gc
import sys
from collections.abc import Callable
from functools import cache

import psutil

from .errors import LayerscopeError

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # From glibc's malloc.h.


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


@cache
def collect_rarely() -> None:
    """For a process of our own: look for garbage less often than Python would, and not at exit.

    Transformers and charts are made of very many small objects, and each search visits them all.
    That adds two seconds to a command that loads a model, and delays clicks.
    """
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def give_back() -> None:
    """Return freed memory to the system. Linux's allocator would keep it for each thread."""
    gc.collect()
    if trim := _of_glibc("malloc_trim"):
        trim(0)


@cache
def use_sparingly() -> None:
    """For a server with little memory: one heap for all threads, and large blocks freed at once."""
    import pyarrow

    pyarrow.set_memory_pool(pyarrow.system_memory_pool())
    if set_option := _of_glibc("mallopt"):
        set_option(_M_ARENA_MAX, 1)
        set_option(_M_MMAP_THRESHOLD, 2**20)


def _of_glibc(name: str) -> Callable[..., int] | None:
    return getattr(ctypes.CDLL(None), name, None) if sys.platform == "linux" else None
