"""Files sent through the browser, kept on disk so that a job can read them."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path

from ... import environment
from ...hashing import digest
from ...store import atomic
from ...wording import first_few


def _keep(folder: Path, name: str, content: bytes) -> Path:
    path = folder / (re.sub(r"[^\w. -]", "_", name)[-100:].strip(". ") or "upload")
    if not path.exists():
        with atomic.making_parents(path):
            atomic.write_bytes(path, content)
    return path


def is_upload(path: Path) -> bool:
    """Whether a file is one of these, whose folder is named by a hash and means nothing."""
    return path.is_relative_to(environment.home() / "uploads")


def name_of(path: Path) -> str:
    """What to call a file or a folder. Files that were uploaded together go by their own names."""
    path = path.resolve()
    if path.is_dir() and is_upload(path):
        return first_few(sorted(file.name for file in path.iterdir()), 2)
    return path.name


def keep_upload(name: str, content: bytes) -> Path:
    key = hashlib.sha256(content).hexdigest()[:16]
    return _keep(environment.writable_folder("uploads") / key, name, content)


def keep_together(files: Mapping[str, bytes]) -> Path:
    """Store the files in a folder of their own, and return that folder."""
    key = digest({name: hashlib.sha256(content).hexdigest() for name, content in files.items()})
    folder = environment.writable_folder("uploads") / key[:16] / "upload"
    for name, content in files.items():
        _keep(folder, name, content)
    return folder
