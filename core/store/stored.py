"""One stored result: a manifest, with `.npz` arrays and Parquet tables that it has checksums of."""

import hashlib
import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd

from .. import environment
from ..arrays import Arrays
from ..errors import LayerscopeError
from ..hashing import digest
from .manifest import Manifest

Part = Arrays | pd.DataFrame
Parts = dict[str, Part]
"""A result's contents by file name: arrays for .npz, and a table for .parquet."""
Change = Callable[[Any], Part]
"""Makes a file's new contents from its present ones."""


class DamagedError(LayerscopeError):
    def __init__(self, path: Path, cause: str) -> None:
        self.fault = f"{path} {cause}"
        super().__init__(f"{self.fault}: the result is damaged. Run its analysis again.")


@dataclass(frozen=True, eq=False)
class StoredResult:
    """A result's folder. Each file is checked against the manifest when it is read.

    A migrated or published result differs from its folder: `derived` makes the files that do.
    """

    folder: Path
    manifest: Manifest
    derived: Mapping[str, Callable[[], Part]] = field(default_factory=dict)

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
    def outdated(self) -> list[str]:
        """What was wrong with its method, if today's would compute it differently."""
        return self.manifest.get("outdated", [])

    @property
    def outdated_notice(self) -> list[str]:
        """The same as one warning, or as none."""
        opening = "This result is from an earlier method, and should be computed again."
        return [" ".join([opening, *self.outdated])] if self.outdated else []

    @cached_property
    def version(self) -> str:
        """A hash that changes with the manifest, and so with any file."""
        return digest(self.manifest)

    @cached_property
    def in_gallery(self) -> bool:
        return self.folder.parent == environment.GALLERY

    @property
    def sources(self) -> list[str]:
        """The paths of its input, apart from what is from the catalogue."""
        source = self.manifest["input"]
        named = [source.get("source", ""), *source.get("sources", [])]
        own = [] if source.get("in_catalogue") else named
        others = source.get("variables"), source.get("further_documents"), source.get("test_table")
        return list(filter(None, [*own, *others]))

    @property
    def models(self) -> list[dict[str, Any]]:
        """The `name` and `revision` of each pretrained model that it read."""
        facts = cast(dict[str, Any], self.manifest)
        named = [facts["model"]] if "model" in facts else facts.get("models", [])
        return [*named, *facts.get("against", [])]

    @property
    def pending(self) -> int:
        """How many of its models are still to be trained, if it was saved part-way."""
        return sum(cell["status"] == "pending" for cell in self.manifest.get("cells", []))

    def has(self, name: str) -> bool:
        return name in self.manifest["files"]

    def arrays(self, name: str) -> Arrays:
        return cast(Arrays, self.part(name))

    def table(self, name: str) -> pd.DataFrame:
        return cast(pd.DataFrame, self.part(name))

    def part(self, name: str) -> Part:
        if self.has(name) and name in self.derived:
            return self.derived[name]()
        return decode(name, self.read(name))

    def read(self, name: str) -> bytes:
        if self.has(name) and name in self.derived:
            return encode(self.part(name))
        path = self.folder / name
        if not (self.has(name) and path.is_file()):
            raise DamagedError(path, "is missing")
        content = path.read_bytes()
        if hashlib.sha256(content).hexdigest() != self.manifest["files"][name]:
            raise DamagedError(path, "does not match its checksum")
        return content

    def read_all(self) -> dict[str, bytes]:
        return {name: self.read(name) for name in self.manifest["files"]}

    def changed(self, manifest: Mapping[str, Any], files: Mapping[str, Change]) -> "StoredResult":
        """The result with another manifest, and with these files changed as they are read."""
        derived = {name: partial(self._changed, name, change) for name, change in files.items()}
        return StoredResult(self.folder, cast(Manifest, manifest), {**self.derived, **derived})

    def with_file(self, name: str, part: Part) -> "StoredResult":
        manifest: Manifest = {**self.manifest, "files": self.manifest["files"] | {name: ""}}
        return StoredResult(self.folder, manifest, {**self.derived, name: lambda: part})

    def _changed(self, name: str, change: Change) -> Part:
        return change(self.part(name))


def decode(name: str, content: bytes) -> Part:
    if name.endswith(".parquet"):
        return pd.read_parquet(io.BytesIO(content))
    with np.load(io.BytesIO(content), allow_pickle=False) as archive:
        return dict(archive)


def encode(content: Part) -> bytes:
    buffer = io.BytesIO()
    if isinstance(content, pd.DataFrame):
        content.to_parquet(buffer, index=False, compression="zstd")
    elif all(array.dtype.kind == "f" for array in content.values()):
        np.savez(buffer, allow_pickle=False, **content)  # Floats barely compress.
    else:
        np.savez_compressed(buffer, allow_pickle=False, **content)
    return buffer.getvalue()
