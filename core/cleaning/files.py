"""Which files in the home folder Layerscope wrote. The user may keep their own among them."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from .. import environment
from ..hashing import file_digest
from ..inputs.catalogue import builds
from ..inputs.catalogue.entries import entries
from ..store import atomic, results

_FOLDERS = ("results", "checkpoints", "uploads", "jobs", "runs", builds.FOLDER)


def size_of(paths: Iterable[Path]) -> int:
    total = 0
    for path in paths:
        with suppress(FileNotFoundError):  # A running job may have just removed it.
            total += size_of(path.iterdir()) if _is_folder(path) else path.lstat().st_size
    return total


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def remove(paths: Iterable[Path]) -> None:
    """Delete these, and any folder within the home's own folders that is left empty."""
    for path in paths:
        if _is_folder(path):
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
        with suppress(OSError):
            for folder in path.relative_to(environment.home()).parents[:-2]:
                (environment.home() / folder).rmdir()


def folders_of(identifier: str) -> list[Path]:
    """A result's folder, and the copy that is set aside while it is replaced."""
    folder = environment.home() / "results" / identifier
    return list(filter(_is_folder, [folder, atomic.set_aside(folder)]))


def of_result(identifier: str) -> list[Path]:
    return [file for folder in folders_of(identifier) for file in results.own_files(folder)]


def uploads() -> list[Path]:
    """Each upload: a folder named "upload", or a file whose hash is its folder's name."""
    return [
        path
        for path in environment.home().glob(f"uploads/{'[0-9a-f]' * 16}/*")
        if path.name == "upload"
        or (path.is_file() and _checksum(path, path.stat().st_mtime).startswith(path.parent.name))
    ]


@lru_cache(maxsize=1024)
def _checksum(file: Path, changed: float) -> str:
    return file_digest(file)


def abandoned_drafts() -> list[Path]:
    """The half-written files and folders that killed processes left."""
    drafts = [
        path
        for name in _FOLDERS
        for level in ("", "*/")
        for path in environment.home().glob(f"{name}/{level}.*{atomic.DRAFT_SUFFIX}")
    ]
    return [one for one in drafts if one.parent not in drafts and not atomic.is_being_written(one)]


def catalogue_data() -> list[Path]:
    """The catalogue's downloads, and what was built from them."""
    home, found = environment.home(), set[Path]()
    for entry in entries().values():
        found.update(home.glob(f"{builds.FOLDER}/{entry.name}-{'[0-9a-f]' * 12}.zip"))
        found.update(home / "downloads" / source.path for source in entry.sources)
    return sorted(path for path in found if path.exists())
