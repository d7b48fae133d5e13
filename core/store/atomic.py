"""Atomic writes: a reader sees the old content or the new, never a part."""

import json
import os
import re
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_DRAFT = re.compile(r"\..+\.[0-9a-f]{8}\.draft")
_ABANDONED_AFTER_SECONDS = 3600


def _draft_path(path: Path) -> Path:
    """A hidden, unused name on the same file system, where a rename is atomic."""
    return path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.draft")


def set_aside(path: Path) -> Path:
    """Where a folder waits while it is replaced. If `path` is absent, readers look here."""
    return path.with_name(f".{path.name}.previous")


def _clear_abandoned(folder: Path) -> None:
    """Delete the drafts left by writers that were killed."""
    for draft in folder.glob(".*.draft"):
        with suppress(OSError):
            age = time.time() - draft.stat().st_mtime
            if _DRAFT.fullmatch(draft.name) and age > _ABANDONED_AFTER_SECONDS:
                shutil.rmtree(draft) if draft.is_dir() else draft.unlink()


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def _replace(source: Path, target: Path) -> None:
    # Windows refuses to replace a file while another process reads it.
    for _ in range(20):
        try:
            source.replace(target)
            return
        except PermissionError:
            time.sleep(0.05)
    source.replace(target)


def write_bytes(path: Path, content: bytes) -> None:
    _clear_abandoned(path.parent)
    draft = _draft_path(path)
    try:
        draft.write_bytes(content)
        _flush(draft)
        _replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, value: object) -> None:
    text = json.dumps(value, indent=1, ensure_ascii=False, allow_nan=False)
    write_bytes(path, f"{text}\n".encode())


@contextmanager
def write_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder that takes the place of `path` once the block ends without error."""
    _clear_abandoned(path.parent)
    draft, old = _draft_path(path), set_aside(path)
    draft.mkdir(parents=True)
    try:
        yield draft
        for file in draft.iterdir():
            _flush(file)
        with locked(path):
            if path.exists():
                shutil.rmtree(old, ignore_errors=True)
                _replace(path, old)
            _replace(draft, path)
            shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def locked(folder: Path) -> FileLock:
    """The lock to hold while moving or changing this folder."""
    return FileLock(folder.with_name(".lock"))


def remove_folder(path: Path) -> None:
    discarded = _draft_path(path)
    with locked(path):
        shutil.rmtree(set_aside(path), ignore_errors=True)
        if path.exists():
            _replace(path, discarded)
    shutil.rmtree(discarded, ignore_errors=True)
