"""The hidden-state cache: arrays that are costly to recompute, as checksummed bytes in diskcache.

A damaged entry, or a database that cannot be used, counts as a cache miss.
"""

import io
import logging
import re
import sqlite3
from collections.abc import Callable
from contextlib import suppress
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
_T = TypeVar("_T")


class _BytesOnly(diskcache.Disk):
    """Refuses the pickles that diskcache would otherwise load."""

    def get(self, key: Any, raw: bool) -> Any:
        return super().get(key, raw) if raw else None

    def fetch(self, mode: int, filename: str | None, value: Any, read: bool) -> bytes | None:
        if mode not in (diskcache.core.MODE_RAW, diskcache.core.MODE_BINARY):
            return None
        content = super().fetch(mode, filename, value, read)
        return content if isinstance(content, bytes) else None


def list_files() -> list[Path]:
    """The cache's files, leaving out any other file in its folder."""
    folder = environment.home() / _FOLDER
    files = [*folder.glob("cache.db*"), *folder.glob("??/??/*.val")]
    return [file for file in files if _FILE.fullmatch(file.relative_to(folder).as_posix())]


def _with_cache(action: Callable[[diskcache.Cache], _T]) -> _T | None:
    folder = environment.writable_folder(_FOLDER)
    try:
        with diskcache.Cache(folder, disk=_BytesOnly, size_limit=SIZE_LIMIT) as cache:
            return action(cache)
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
    runs.note_use("state", key)
    entry = _with_cache(lambda cache: cache.get(key))
    if entry is None or (content := unseal(entry)) is None:
        return None
    with np.load(io.BytesIO(content), allow_pickle=False) as archive:
        return dict(archive)


def has(key: str) -> bool:
    return bool(list_files() and _with_cache(lambda cache: key in cache))


def put(key: str, arrays: Arrays) -> None:
    runs.note_use("state", key)
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    # diskcache writes a file object in large blocks, but plain bytes a line at a time.
    _with_cache(lambda cache: cache.set(key, io.BytesIO(seal(buffer.getvalue())), read=True))


def remove(is_unwanted: Callable[[str], bool]) -> None:
    """Delete the entries whose keys are unwanted."""
    if list_files():
        _with_cache(lambda cache: [cache.delete(key) for key in list(cache) if is_unwanted(key)])
