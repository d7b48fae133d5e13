"""Checkpoints from which a stopped run resumes: checksummed, written atomically, never evicted."""

import hashlib
import logging
from pathlib import Path

from .. import environment
from . import atomic

_FOLDER = "checkpoints"
_CHECKSUM_BYTES = 32
_log = logging.getLogger(__name__)


def seal(content: bytes) -> bytes:
    return hashlib.sha256(content).digest() + content


def unseal(sealed: bytes) -> bytes | None:
    """Remove the checksum that `seal` added. Returns None if it does not match."""
    checksum, content = sealed[:_CHECKSUM_BYTES], sealed[_CHECKSUM_BYTES:]
    return content if hashlib.sha256(content).digest() == checksum else None


def _path(name: str) -> Path:
    return environment.writable_folder(_FOLDER) / name


def save(name: str, content: bytes) -> None:
    atomic.write_bytes(_path(name), seal(content))


def load(name: str) -> bytes | None:
    try:
        content = unseal(_path(name).read_bytes())
    except FileNotFoundError:
        return None
    if content is None:
        _log.warning("The checkpoint %s is damaged, so its work is done again.", _path(name))
    return content


def remove(name: str) -> None:
    _path(name).unlink(missing_ok=True)
