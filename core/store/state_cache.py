"""The hidden-state cache: arrays that are costly to recompute, as checksummed bytes in diskcache.

A damaged entry, or a database that cannot be used, counts as a cache miss.
"""

import io
import logging
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeVar

import diskcache
import numpy as np

from .. import environment
from ..arrays import Arrays
from . import runs
from .checkpoints import seal, unseal

SIZE_LIMIT = 8 * 2**30
_FOLDER = "hidden-states"
_FILE = re.compile(r"cache\.db(-wal|-shm)?|([0-9a-f]{2}/){2}[0-9a-f]{28}\.val")
_log = logging.getLogger(__name__)
_kept: ContextVar[list[diskcache.Cache]] = ContextVar("kept")
_T = TypeVar("_T")


class _FilesOnly(diskcache.Disk):
    """Reads an entry's file as plain bytes, where diskcache would load a pickle."""

    def fetch(self, mode: int, filename: str | None, value: Any, read: bool) -> bytes | None:
        return (environment.home() / _FOLDER / filename).read_bytes() if filename else None


def list_files() -> list[Path]:
    """The cache's files, leaving out any other file in its folder."""
    folder = environment.home() / _FOLDER
    files = [*folder.glob("cache.db*"), *folder.glob("??/??/*.val")]
    return [file for file in files if _FILE.fullmatch(file.relative_to(folder).as_posix())]


@contextmanager
def kept_open() -> Iterator[None]:
    """For many small entries: opening the cache takes far longer than reading one."""
    token = _kept.set(kept := list[diskcache.Cache]())
    try:
        yield
    finally:
        _kept.reset(token)
        for cache in kept:
            cache.close()


def _act(folder: Path, action: Callable[[diskcache.Cache], _T]) -> _T:
    kept = _kept.get(None)
    cache = kept.pop() if kept else diskcache.Cache(folder, disk=_FilesOnly, size_limit=SIZE_LIMIT)
    with ExitStack() as closing:
        closing.callback(cache.close)
        found = action(cache)
        if kept is not None:
            kept.append(cache)
            closing.pop_all()
    return found


def _with_cache(action: Callable[[diskcache.Cache], _T]) -> _T | None:
    folder = environment.writable_folder(_FOLDER)
    try:
        return _act(folder, action)
    except (sqlite3.OperationalError, diskcache.Timeout, OSError) as error:
        _log.warning("The hidden-state cache in %s cannot be used (%s).", folder, error)
    except sqlite3.DatabaseError as error:
        _log.warning("The hidden-state cache in %s is damaged (%s); emptying it.", folder, error)
        for file in list_files():
            with suppress(OSError):
                file.unlink()
    return None


def get(key: str) -> Arrays | None:
    if environment.read_only():
        return None
    entry = _with_cache(lambda cache: cache.get(key))
    if entry is None or (content := unseal(entry)) is None:
        return None
    with np.load(io.BytesIO(content), allow_pickle=False) as archive:
        return dict(archive)


def has(key: str) -> bool:
    return bool(list_files() and _with_cache(lambda cache: key in cache))


def put(key: str, arrays: Arrays) -> None:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    # diskcache gives a file object a file of its own, whatever its size.
    content, owner = io.BytesIO(seal(buffer.getvalue())), runs.owner()
    _with_cache(lambda cache: cache.set(key, content, read=True, tag=owner))


def remove(result_id: str) -> None:
    """Delete the entries that were computed for a result."""
    if list_files():
        _with_cache(lambda cache: cache.evict(result_id))
