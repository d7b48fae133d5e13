"""Checkpoints from which a stopped run resumes: checksummed, written atomically, never evicted.

A file's name is RESULT.KIND-KEY: the result that it was written for, and a hash of what it holds.
Any run that asks for that hash may read it. Earlier releases left out the result.
"""

import hashlib
import logging
import re
from contextlib import suppress
from pathlib import Path

from .. import environment
from . import atomic, runs

_FOLDER = "checkpoints"
_NAME = re.compile(r"(?:([a-z]+-[0-9a-f]{12})\.)?[a-z]+-((?:[0-9a-f]{12}){1,2})(?:-control)?")
_CHECKSUM_BYTES = 32
_log = logging.getLogger(__name__)


def seal(content: bytes) -> bytes:
    return hashlib.sha256(content).digest() + content


def unseal(sealed: bytes) -> bytes | None:
    """Remove the checksum that `seal` added. Returns None if it does not match."""
    checksum, content = sealed[:_CHECKSUM_BYTES], sealed[_CHECKSUM_BYTES:]
    return content if hashlib.sha256(content).digest() == checksum else None


def list_files(pattern: str = "*") -> list[Path]:
    """Every checkpoint, leaving out any other file in their folder."""
    files = environment.home().glob(f"{_FOLDER}/{pattern}")
    return [file for file in files if _NAME.fullmatch(file.name) and file.is_file()]


def require_room(size: int) -> None:
    environment.require_room(_FOLDER, size)


def owner_and_key(file: Path) -> tuple[str, ...]:
    """The result and the hash in the name of one of `list_files`."""
    return _NAME.findall(file.name)[0]


def _own_path(name: str) -> Path:
    return environment.writable_folder(_FOLDER) / f"{runs.owner()}.{name}".lstrip(".")


def _copies(name: str) -> list[Path]:
    """Where a checkpoint may be, with this run's own place first."""
    own = _own_path(name)
    return [own, *(file for file in list_files(f"*{name}") if file != own)]


def save(name: str, content: bytes) -> None:
    atomic.write_bytes(_own_path(name), seal(content))


def load(name: str) -> bytes | None:
    for path in _copies(name):
        with suppress(FileNotFoundError):
            if (content := unseal(path.read_bytes())) is not None:
                return content
            _log.warning("The checkpoint %s is damaged, so its work is done again.", path)
    return None


def remove(name: str) -> None:
    for path in _copies(name):
        path.unlink(missing_ok=True)
