"""Writing vectors where the user asks, without ever replacing a file of theirs.

A .npy file has no place for a mark. So the home folder keeps the checksum of each one written.
"""

import hashlib
import json
import os
from pathlib import Path

from .. import environment
from ..errors import LayerscopeError
from ..hashing import file_digest
from . import atomic


def _record() -> Path:
    return environment.writable_folder("vectors") / "written.json"


def _checksums() -> dict[str, list[str]]:
    """For each file that is still there, the checksums that show it to be unchanged."""
    try:
        recorded = json.loads(_record().read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    return {name: checksums for name, checksums in recorded.items() if os.access(name, os.F_OK)}


def require_replaceable(file: Path) -> None:
    """Refuse a path that holds anything but unchanged vectors that `write` put there."""
    if file.is_symlink():
        cause = "is a symbolic link"
    elif not file.exists():
        return
    elif not file.is_file() or not (checksums := _checksums().get(str(file.resolve()))):
        cause = "is not a file that embed wrote"
    elif file_digest(file) not in checksums:
        cause = "has changed since embed wrote it"
    else:
        return
    raise LayerscopeError(f"{file} {cause}, and is left as it is. Move it, or give another name.")


def write(file: Path, content: bytes) -> None:
    def claim() -> None:
        require_replaceable(file)
        recorded, name = _checksums(), str(file.resolve())
        # The old file stays if this process is killed next, so it must stay replaceable.
        recorded[name] = [*recorded.get(name, [])[-1:], hashlib.sha256(content).hexdigest()]
        atomic.write_json(_record(), recorded)

    with atomic.locked(_record()), atomic.making_parents(file):
        atomic.write_bytes(file, content, claim)
