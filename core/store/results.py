"""The result store: finding, writing, naming and deleting results, each in a folder of its own."""

import hashlib
import json
import logging
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, cast

import pandas as pd

from .. import environment
from ..errors import LayerscopeError
from ..hashing import digest
from . import atomic
from .manifest import Manifest
from .migrate import FORMAT, migrate
from .stored import DamagedError, Part, StoredResult, decode, encode

Files = Mapping[str, Part | bytes]
"""A result's contents by file name. Those not yet encoded are, in turn, as they are written."""
MANIFEST = "manifest.json"
_REQUIRED = {"id": str, "study": str, "title": str, "created": str, "files": dict, "input": dict}
_log = logging.getLogger(__name__)
_LONGEST_NAME = 120
ID = re.compile(r"[a-z]+-[0-9a-f]{12}")
_FILE_NAME = re.compile(r"[\w-]+\.(npz|parquet)")


class NewerFormatError(LayerscopeError):
    """A result that a later release wrote. It is neither read nor replaced."""


def result_id(study: str, key: str) -> str:
    """The id under which to store a result, given the hash of all that it holds.

    A gallery's result keeps its first id for good, so that links outlast a change of method. If a
    later release has stored a result under an id, it is left alone and we use another.
    """
    for folder in environment.GALLERY.glob(f"{study}-*"):
        with suppress(LayerscopeError):
            if read_as_written(folder).manifest.get("key") == key:
                return folder.name
    identifier = f"{study}-{key[:12]}"
    try:
        _first_copy(identifier)
    except NewerFormatError as error:
        _log.warning("%s This run is stored beside it.", error)
        return result_id(study, digest(key))
    except LayerscopeError:
        pass  # A damaged result is replaced.
    return identifier


def read_folder(folder: Path) -> StoredResult:
    """Open a result in today's format, whichever it was stored in. Its folder is not changed."""
    written = read_as_written(folder)
    try:
        return migrate(written)
    except (LookupError, TypeError, ValueError, AttributeError):
        raise DamagedError(folder / MANIFEST, "is incomplete") from None


def read_as_written(folder: Path) -> StoredResult:
    """Open a result's folder for work on its very files, and not on what they mean."""
    if not folder.exists() and atomic.set_aside(folder).exists():
        folder = atomic.set_aside(folder)
    path = folder / MANIFEST
    try:
        manifest = json.loads(path.read_bytes())
        version = int(manifest["format"])
    except (OSError, ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise DamagedError(path, "cannot be read") from None
    if version > FORMAT:
        raise NewerFormatError(
            f"{folder} is in format {version}, and this release reads formats up to {FORMAT}. "
            "Update Layerscope to open it."
        )
    if not all(isinstance(manifest.get(key), kind) for key, kind in _REQUIRED.items()):
        raise DamagedError(path, "is incomplete")
    if not ID.fullmatch(manifest["id"]):
        raise DamagedError(path, "has no valid id")
    if not all(_FILE_NAME.fullmatch(name) for name in manifest["files"]):
        raise DamagedError(path, "lists a file with an invalid name")
    return StoredResult(folder, manifest)


def _results_folders() -> tuple[Path, Path]:
    """The user's folder and the gallery."""
    return environment.home() / "results", environment.GALLERY


def _holds_result(folder: Path) -> bool:
    """False if the folder is absent, or has only what the user left in a deleted result's."""
    return (folder / MANIFEST).exists() or (atomic.set_aside(folder) / MANIFEST).exists()


def own_files(folder: Path) -> list[Path]:
    """The files that Layerscope wrote in a result's folder, with the manifest last."""
    if not (folder / MANIFEST).is_file():
        return []
    try:
        names = list(read_as_written(folder).manifest["files"])
    except LayerscopeError:
        names = [file.name for file in folder.iterdir() if _FILE_NAME.fullmatch(file.name)]
    files = [*folder.glob(f".*{atomic.DRAFT_SUFFIX}"), *(folder / n for n in [*names, MANIFEST])]
    return [file for file in files if file.is_file()]


def ids_in(parent: Path) -> list[str]:
    """The ids of the results in a folder, whether or not they can be read."""
    names = {path.name.removesuffix(".previous").lstrip(".") for path in parent.glob("*")}
    return sorted(name for name in names if ID.fullmatch(name) and _holds_result(parent / name))


def _further_on(own: StoredResult, shipped: StoredResult) -> StoredResult:
    """Of two copies the user's is read, unless it is unfinished and the gallery's is ahead."""
    return shipped if shipped.pending < own.pending else own


def scan() -> tuple[list[StoredResult], list[str]]:
    """List every readable result, newest first, and a message for each unreadable one."""
    found: dict[str, StoredResult] = {}
    problems = []
    for parent in _results_folders():
        for name in ids_in(parent):
            try:
                if name not in found:
                    found[name] = read_folder(parent / name)
                elif found[name].pending:
                    found[name] = _further_on(found[name], read_folder(parent / name))
            except LayerscopeError as error:
                problems.append(str(error))
    return sorted(found.values(), key=lambda r: r.manifest["created"], reverse=True), problems


def changes() -> str:
    """A hash that changes whenever `scan` would, and is far quicker to find."""
    stamps = []
    for folder in (one for parent in _results_folders() for one in parent.glob("*")):
        with suppress(OSError):
            found = (folder / MANIFEST).stat()
            stamps.append((str(folder), found.st_ino, found.st_size, found.st_ctime_ns))
    return digest(stamps)


def list_results() -> pd.DataFrame:
    """The `id`, `study` and `title` of every result, the gallery included, newest first."""
    rows = [(result.id, result.study, result.title) for result in scan()[0]]
    return pd.DataFrame(rows, columns=["id", "study", "title"])


def among(found: Iterable[StoredResult], identifier: str) -> StoredResult | None:
    return next((result for result in found if result.id == identifier), None)


def find(identifier: str) -> StoredResult:
    """Find a result by its id. If it cannot be read, the error says why."""
    found, problems = scan()
    if result := among(found, identifier):
        return result
    unknown = f'There is no result "{identifier}". To see the ids, run: layerscope list'
    causes = (p for p in problems if ID.fullmatch(identifier) and identifier in p)
    raise LayerscopeError(next(causes, unknown))


def _first_copy(identifier: str) -> StoredResult | None:
    folders = [parent / identifier for parent in _results_folders()]
    copies = map(read_folder, filter(_holds_result, folders))
    first = next(copies, None)
    return _further_on(first, next(copies, first)) if first and first.pending else first


def own_copy(identifier: str) -> StoredResult | None:
    """The user's readable copy of a result, even if the gallery's is the one that is shown."""
    if ID.fullmatch(identifier):
        with suppress(LayerscopeError):
            return read_folder(_results_folders()[0] / identifier)
    return None


def find_intact(identifier: str) -> StoredResult | None:
    """Find a result and check all its files. Returns None if it is absent or damaged."""
    try:
        if result := _first_copy(identifier):
            for name in result.manifest["files"]:
                result.read(name)
    except DamagedError as error:
        _log.warning("%s: the result is damaged.", error.fault)
        return None
    return result


def write(parent: Path, manifest: Mapping[str, Any], files: Files) -> StoredResult:
    """Write a result into a results folder, atomically, replacing any with the same id."""
    environment.require_writable("store a result")
    folder, checksums = parent / manifest["id"], {}
    if folder.is_file():
        raise LayerscopeError(f"The file {folder} is where a result must go. Move it elsewhere.")

    def replaced(old: Path) -> list[Path]:
        return own_files(old) or [old / name for name in files if (old / name).is_file()]

    with atomic.write_folder(folder, replaced) as draft:
        for name, part in files.items():
            content = part if isinstance(part, bytes) else encode(part)
            (draft / name).write_bytes(content)
            checksums[name] = hashlib.sha256(content).hexdigest()
        atomic.write_json(draft / MANIFEST, {"format": FORMAT, **manifest, "files": checksums})
    return read_folder(folder)


def save(manifest: Mapping[str, Any], files: Files) -> StoredResult:
    """Store a result among the user's own. It keeps the names that they gave in an earlier copy.

    An unfinished result does not replace a copy that is further on, such as an imported one.
    """
    parent = environment.writable_folder("results")
    if earlier := own_copy(manifest["id"]):
        new = StoredResult(earlier.folder, cast(Manifest, manifest))
        if earlier.pending < new.pending and find_intact(earlier.id):
            return earlier
        given = {key: value for key, value in earlier.manifest.items() if key in ("name", "labels")}
        manifest = {**manifest, **given}
    return write(parent, manifest, files)


def in_memory(manifest: Mapping[str, Any], files: Files) -> StoredResult:
    """A result that reads like any other, but has no folder."""
    derived: dict[str, Callable[[], Part]] = {
        name: partial(decode, name, part) if isinstance(part, bytes) else part.copy
        for name, part in files.items()
    }
    whole = {"format": FORMAT, **manifest, "files": dict.fromkeys(files, "")}
    return StoredResult(Path(manifest["id"]), cast(Manifest, whole), derived)


def rename(stored: StoredResult, name: str) -> None:
    """Name a result. An empty name brings back its automatic title."""
    _amend(stored, lambda manifest: {"name": tidy_name(name)})


def label(stored: StoredResult, key: str, name: str) -> None:
    """Name something in a result, such as a cluster, under the manifest's `labels`."""
    _amend(stored, lambda manifest: {"labels": manifest.get("labels", {}) | {key: tidy_name(name)}})


def tidy_name(name: str) -> str:
    return " ".join(name.split())[:_LONGEST_NAME]


def _amend(stored: StoredResult, changes: Callable[[Manifest], dict[str, Any]]) -> None:
    environment.require_writable("rename a result")
    if stored.in_gallery:
        raise LayerscopeError(f"{stored.id} is in the gallery, which cannot be changed.")
    folder = stored.folder.with_name(stored.id)
    with atomic.locked(folder):
        current = read_as_written(folder)  # A running sweep may have saved it again since.
        atomic.write_json(
            current.folder / MANIFEST, {**current.manifest, **changes(current.manifest)}
        )


def delete(identifier: str) -> None:
    """Delete the user's copy of a result. A file that they put in its folder stays."""
    atomic.remove_folder(environment.writable_folder("results") / identifier, own_files)
