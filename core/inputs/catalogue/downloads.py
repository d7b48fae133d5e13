"""Fetch the catalogue's source files, from a local copy or by download, and verify them."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ... import environment
from ...errors import LayerscopeError
from ...hashing import file_digest

_NLTK_PREFIX = "nltk_data/"


@dataclass(frozen=True)
class SourceFile:
    """A public file. `checksums` ("algorithm:hex") are of `url`, then of any repacked copies."""

    path: str
    url: str
    checksums: tuple[str, ...]

    def matches(self, copy: Path) -> bool:
        known = (checksum.split(":") for checksum in self.checksums)
        return any(file_digest(copy, algorithm) == value for algorithm, value in known)


def source_files(groups: Sequence[dict[str, Any]]) -> tuple[SourceFile, ...]:
    """Expand `sources` entries: each name in `files` fills the {} of `path` and of `url`.

    An entry with no `files` is one file, and lists its own `checksums`.
    """
    found = []
    for group in groups:
        path, url = group["path"], group["url"]
        if "files" not in group:
            found.append(SourceFile(path, url, tuple(group["checksums"])))
        for name, checksum in group.get("files", {}).items():
            found.append(SourceFile(path.format(name), url.format(name), (f"sha256:{checksum}",)))
    return tuple(found)


def fetch(source: SourceFile) -> Path:
    """Find a verified copy on this machine, or else download one unless a mirror is set."""
    if (mirror := environment.mirror()) and (copy := mirror / source.path).is_file():
        if not source.matches(copy):
            raise LayerscopeError(
                f"{copy} does not match the catalogue's checksum. Replace it with {source.url}, "
                "or unset LAYERSCOPE_MIRROR."
            )
        return copy
    copies = [environment.home() / "downloads" / source.path]
    if source.path.startswith(_NLTK_PREFIX):
        folders = [*os.environ.get("NLTK_DATA", "").split(os.pathsep), "~/nltk_data"]
        inside = source.path.removeprefix(_NLTK_PREFIX)
        copies += [Path(folder).expanduser() / inside for folder in folders if folder]
    if found := next((copy for copy in copies if copy.is_file() and source.matches(copy)), None):
        return found
    if mirror:
        raise LayerscopeError(
            f"{mirror / source.path} is missing. Copy it there from {source.url}, or unset "
            "LAYERSCOPE_MIRROR to download it."
        )
    return _download(source)


def _download(source: SourceFile) -> Path:
    import pooch
    import requests

    target = environment.writable_folder("downloads") / source.path
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        pooch.retrieve(source.url, source.checksums[0], target.name, target.parent)
    except requests.RequestException as error:
        response = error.response
        cause = "the connection failed" if response is None else f"status {response.status_code}"
    except ValueError:
        cause = "the downloaded file does not match its checksum"
    else:
        return target
    raise LayerscopeError(
        f"{source.url} could not be downloaded: {cause}. Try again, or put the file at "
        f"{source.path} in a folder and set LAYERSCOPE_MIRROR to that folder."
    )
