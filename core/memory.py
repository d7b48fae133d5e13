"""Refusing work that would not fit in this machine's memory, and freeing what is unused."""

import atexit
import ctypes
import gc
import platform
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath

import psutil

from .errors import LayerscopeError

_OWN_CGROUPS, _CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# By controller, which is empty in cgroup v2: the files of the limit and of the usage, and the
# lines of memory.stat that count the page cache.
_CGROUP_NAMES = {
    "": ("memory.max", "memory.current", ("active_file", "inactive_file")),
    "memory": (
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        ("total_active_file", "total_inactive_file"),
    ),
}
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # From glibc's malloc.h.
_is_sparing = False


def _limits() -> Iterator[tuple[int, int]]:
    """The limit and the free bytes of the machine, and of each cgroup that holds this process.

    A container or a Slurm job is such a group. Its page cache is free, since Linux reclaims it.
    """
    machine = psutil.virtual_memory()
    yield machine.total, machine.available
    for line in _OWN_CGROUPS.read_text("utf-8").splitlines() if _OWN_CGROUPS.exists() else []:
        _, controller, path = line.split(":", 2)
        if controller not in _CGROUP_NAMES:
            continue
        limit_file, usage_file, cache_lines = _CGROUP_NAMES[controller]
        own = PurePosixPath(path.lstrip("/"))
        for folder in (_CGROUPS / controller / group for group in (own, *own.parents)):
            try:
                limit, used = (int((folder / one).read_bytes()) for one in (limit_file, usage_file))
                stat = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
            except (OSError, ValueError):  # It is hidden from a container, or its limit is "max".
                continue
            yield limit, max(0, limit - used + sum(int(stat.get(one, 0)) for one in cache_lines))


def total() -> int:
    """The machine's memory in bytes, or the limit of a container or a Slurm job."""
    return min(limit for limit, _ in _limits())


def available() -> int:
    """The bytes that a run can use without swapping, or being killed for passing a limit."""
    return min(free for _, free in _limits())


def for_tables() -> int:
    """The bytes that a result's tables may take while they are built: a quarter of the memory.

    The app holds several results open at once, beside whatever else the machine is doing.
    """
    return min(available(), total() // 4)


def require(what: str, needed: float, limit: float, advice: str, **remedy: object) -> None:
    if needed > limit:
        raise LayerscopeError(
            f"{what} would need about {needed / 1e9:,.1f} GB of memory, and this machine can spare "
            f"{limit / 1e9:,.1f} GB. {advice}",
            **remedy,
        )


@cache
def collect_rarely() -> None:
    """For a process of our own: look for garbage less often than Python would, and not at exit.

    Transformers and charts are made of very many small objects, and each search visits them all.
    That adds two seconds to a command that loads a model, and delays clicks.
    """
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


@cache
def use_sparingly() -> None:
    """For the hosted server alone: one heap, large blocks freed at once, and `give_back` at work.

    Without mallopt it peaks at 750 MB, of 690. glibc's environment variables would do the same,
    but the host starts the process before any of our code can set them.
    """
    import pyarrow

    global _is_sparing
    _is_sparing = True
    pyarrow.set_memory_pool(pyarrow.system_memory_pool())
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 2**20)


def give_back() -> None:
    """Return freed memory to the system. It can take half a second, so only if memory is scarce."""
    if _is_sparing:
        import pyarrow

        gc.collect()
        pyarrow.default_memory_pool().release_unused()
