"""The result store: one folder a result, holding a manifest, `.npz` arrays and Parquet tables."""

import hashlib
import io
import json
import logging
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .. import environment
from ..arrays import Arrays
from ..errors import LayerscopeError
from ..hashing import digest
from . import atomic
from .manifest import Manifest

Parts = dict[str, Arrays | pd.DataFrame]
"""A result's contents by file name: arrays for .npz, and a table for .parquet."""
FORMAT = 1
MANIFEST = "manifest.json"
_REQUIRED = {"id": str, "study": str, "title": str, "created": str, "files": dict, "input": dict}
_log = logging.getLogger(__name__)
_ADVICE = "Run its analysis again."
_LONGEST_NAME = 120
_ID = re.compile(r"[a-z]+-[0-9a-f]{12}")
_FILE_NAME = re.compile(r"[\w-]+\.(npz|parquet)")


class NewerFormatError(LayerscopeError):
    """A result that a later release wrote. It is neither read nor replaced."""


@dataclass(frozen=True, eq=False)
class StoredResult:
    """A result's folder. Each file is checked against the manifest when it is read."""

    folder: Path
    manifest: Manifest

    @property
    def id(self) -> str:
        return self.manifest["id"]

    @property
    def study(self) -> str:
        return self.manifest["study"]

    @property
    def title(self) -> str:
        """The name that the user gave it, or else its automatic title."""
        return str(self.manifest.get("name") or self.manifest["title"])

    @property
    def in_gallery(self) -> bool:
        return self.folder.parent == environment.GALLERY

    def has(self, name: str) -> bool:
        return name in self.manifest["files"]

    def arrays(self, name: str) -> Arrays:
        with np.load(io.BytesIO(self.read(name)), allow_pickle=False) as archive:
            return dict(archive)

    def table(self, name: str) -> pd.DataFrame:
        return pd.read_parquet(io.BytesIO(self.read(name)))

    def read(self, name: str) -> bytes:
        path = self.folder / name
        if not path.is_file():
            raise _damaged(path, "is missing")
        content = path.read_bytes()
        if hashlib.sha256(content).hexdigest() != self.manifest["files"].get(name):
            raise _damaged(path, "does not match its checksum")
        return content


def _damaged(path: Path, cause: str) -> LayerscopeError:
    return LayerscopeError(f"{path} {cause}: the result is damaged. {_ADVICE}")


def result_id(study: str, *identity: object) -> str:
    """Hash `identity`, the content and settings that decide a result, into its id.

    If a later release has stored a result under that id, it is left alone and we use another id.
    """
    identifier = f"{study}-{digest(study, *identity)[:12]}"
    try:
        _first_copy(identifier)
    except NewerFormatError as error:
        _log.warning("%s This run is stored beside it.", error)
        return result_id(study, identifier)
    except LayerscopeError:
        pass  # A damaged result is replaced.
    return identifier


def read_folder(folder: Path) -> StoredResult:
    if not folder.exists() and atomic.set_aside(folder).exists():
        folder = atomic.set_aside(folder)
    path = folder / MANIFEST
    try:
        manifest = json.loads(path.read_bytes())
        version = int(manifest["format"])
    except (OSError, ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise _damaged(path, "cannot be read") from None
    if version > FORMAT:
        raise NewerFormatError(
            f"{folder} is in format {version}, and this release reads formats up to {FORMAT}. "
            "Update Layerscope to open it."
        )
    if not all(isinstance(manifest.get(key), kind) for key, kind in _REQUIRED.items()):
        raise _damaged(path, "is incomplete")
    if not _ID.fullmatch(manifest["id"]):
        raise _damaged(path, "has no valid id")
    if not all(_FILE_NAME.fullmatch(name) for name in manifest["files"]):
        raise _damaged(path, "lists a file with an invalid name")
    return StoredResult(folder, manifest)


def _results_folders() -> tuple[Path, Path]:
    """The user's folder and the gallery. Of two copies of a result, the user's is read."""
    return environment.home() / "results", environment.GALLERY


def scan() -> tuple[list[StoredResult], list[str]]:
    """List every readable result, newest first, and a message for each unreadable one."""
    found: dict[str, StoredResult] = {}
    problems = []
    for parent in _results_folders():
        names = {path.name.removesuffix(".previous").lstrip(".") for path in parent.glob("*")}
        for name in sorted(filter(_ID.fullmatch, names - set(found))):
            try:
                found[name] = read_folder(parent / name)
            except LayerscopeError as error:
                problems.append(str(error))
    return sorted(found.values(), key=lambda r: r.manifest["created"], reverse=True), problems


def list_results() -> pd.DataFrame:
    """The `id`, `study` and `title` of every result, the gallery included, newest first."""
    rows = [(result.id, result.study, result.title) for result in scan()[0]]
    return pd.DataFrame(rows, columns=["id", "study", "title"])


def find(identifier: str) -> StoredResult:
    """Find a result by its id. If it cannot be read, the error says why."""
    found, problems = scan()
    for result in found:
        if result.id == identifier:
            return result
    unknown = f'There is no result "{identifier}". To see the ids, run: layerscope list'
    causes = (p for p in problems if _ID.fullmatch(identifier) and identifier in p)
    raise LayerscopeError(next(causes, unknown))


def _first_copy(identifier: str) -> StoredResult | None:
    for folder in (parent / identifier for parent in _results_folders()):
        if folder.exists() or atomic.set_aside(folder).exists():
            return read_folder(folder)
    return None


def find_intact(identifier: str) -> StoredResult | None:
    """Find a result and check all its files. Returns None if it is absent or damaged."""
    try:
        if result := _first_copy(identifier):
            for name in result.manifest["files"]:
                result.read(name)
    except NewerFormatError:
        raise
    except LayerscopeError as error:
        _log.warning("%s", str(error).removesuffix(f" {_ADVICE}"))
        return None
    return result


def encode(content: Arrays | pd.DataFrame) -> bytes:
    buffer = io.BytesIO()
    if isinstance(content, pd.DataFrame):
        content.to_parquet(buffer, index=False, compression="zstd")
    elif all(array.dtype.kind == "f" for array in content.values()):
        np.savez(buffer, allow_pickle=False, **content)  # Floats barely compress.
    else:
        np.savez_compressed(buffer, allow_pickle=False, **content)
    return buffer.getvalue()


def write(parent: Path, manifest: Mapping[str, Any], files: Mapping[str, bytes]) -> StoredResult:
    """Write a result into a results folder, atomically, replacing any with the same id."""
    environment.require_writable("store a result")
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    folder = parent / manifest["id"]
    with atomic.write_folder(folder) as draft:
        for name, content in files.items():
            (draft / name).write_bytes(content)
        atomic.write_json(draft / MANIFEST, {"format": FORMAT, **manifest, "files": checksums})
    return read_folder(folder)


def save(manifest: Mapping[str, Any], parts: Parts) -> StoredResult:
    """Store a result among the user's own. It keeps the name that they gave an earlier copy."""
    files = {name: encode(content) for name, content in parts.items()}
    parent = environment.writable_folder("results")
    with suppress(LayerscopeError, KeyError):
        manifest = {**manifest, "name": read_folder(parent / manifest["id"]).manifest["name"]}
    return write(parent, manifest, files)


def _own_folder(stored: StoredResult, action: str) -> Path:
    environment.require_writable(f"{action} a result")
    if stored.in_gallery:
        raise LayerscopeError(f"{stored.id} is in the gallery, which cannot be changed.")
    return stored.folder.with_name(stored.id)


def rename(stored: StoredResult, name: str) -> None:
    """Name a result. An empty name brings back its automatic title."""
    folder = _own_folder(stored, "rename")
    with atomic.locked(folder):
        current = read_folder(folder)  # A running sweep may have saved it again since.
        named = current.manifest | {"name": " ".join(name.split())[:_LONGEST_NAME]}
        atomic.write_json(current.folder / MANIFEST, named)


def delete(stored: StoredResult) -> None:
    atomic.remove_folder(_own_folder(stored, "delete"))
