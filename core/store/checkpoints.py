"""Checkpoints from which a stopped run resumes: checksummed, written atomically, never evicted."""

import hashlib
import logging
import re
from pathlib import Path

from .. import environment
from . import atomic, runs

_FOLDER = "checkpoints"
_NAME = re.compile(r"[a-z]+-([0-9a-f]{12}){1,2}(-control)?")
_CHECKSUM_BYTES = 32
_log = logging.getLogger(__name__)


def seal(content: bytes) -> bytes:
    return hashlib.sha256(content).digest() + content


def unseal(sealed: bytes) -> bytes | None:
    """Remove the checksum that `seal` added. Returns None if it does not match."""
    checksum, content = sealed[:_CHECKSUM_BYTES], sealed[_CHECKSUM_BYTES:]
    return content if hashlib.sha256(content).digest() == checksum else None


def list_files() -> list[Path]:
    """Every checkpoint, leaving out any other file in their folder."""
    files = environment.home().glob(f"{_FOLDER}/*")
    return [file for file in files if _NAME.fullmatch(file.name) and file.is_file()]


def require_room(size: int) -> None:
    environment.require_room(_FOLDER, size)


def _path(name: str) -> Path:
    return environment.writable_folder(_FOLDER) / name


def save(name: str, content: bytes) -> None:
    runs.note_use("checkpoint", name)
    atomic.write_bytes(_path(name), seal(content))


def load(name: str) -> bytes | None:
    runs.note_use("checkpoint", name)
    try:
        content = unseal(_path(name).read_bytes())
    except FileNotFoundError:
        return None
    if content is None:
        _log.warning("The checkpoint %s is damaged, so its work is done again.", _path(name))
    return content


def remove(name: str) -> None:
    _path(name).unlink(missing_ok=True)
