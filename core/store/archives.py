"""A result as one zip. An imported zip is checked in a temporary folder before it is stored."""

import hashlib
import io
import json
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import IO

import pyarrow.parquet

from .. import environment
from ..errors import LayerscopeError
from . import results
from .results import MANIFEST, NewerFormatError
from .stored import DamagedError, StoredResult

MAX_BYTES = 8 * 2**30
_MAX_MANIFEST_BYTES = 32 * 2**20
_MAX_ROWS = 20_000_000
_ADVICE = "Export it again with: layerscope export ID --to FOLDER --zip"


def pack(stored: StoredResult) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        checksums = {}
        for name in stored.manifest["files"]:
            archive.writestr(f"{stored.id}/{name}", content := stored.read(name))
            checksums[name] = hashlib.sha256(content).hexdigest()
        manifest = json.dumps({**stored.manifest, "files": checksums}, indent=1)
        archive.writestr(f"{stored.id}/{MANIFEST}", manifest, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def unpack(
    source: Path | IO[bytes], name: str, check: Callable[[StoredResult], object]
) -> tuple[StoredResult, bool]:
    """Store a zip's result; also return whether it is new. `check` raises if it is unusable."""
    environment.require_writable("import a result")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        try:
            with zipfile.ZipFile(source) as archive:
                written = _extract(archive, folder)
            for file in written.manifest["files"]:
                _require_plain(written, file)
            found = results.read_folder(folder)
        except NewerFormatError as error:
            raise LayerscopeError(str(error).replace(scratch, name)) from None
        except LayerscopeError as error:
            fault = error.fault if isinstance(error, DamagedError) else str(error)
            cause = fault.replace(scratch, name)
            raise LayerscopeError(f"{name} cannot be imported: {cause}. {_ADVICE}") from None
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
            raise LayerscopeError(f"{name} is not a complete zip of a result. {_ADVICE}") from None
        try:
            check(found)
            files = found.read_all()
        except Exception as error:  # A file from elsewhere can be wrong in any way at all.
            raise LayerscopeError(
                f"{name} cannot be imported: its parts do not make a result "
                f"({type(error).__name__}). {_ADVICE}"
            ) from None
    here = results.find_intact(found.id)
    if here and not _adds_to(here, found):
        return here, False
    manifest = {key: value for key, value in found.manifest.items() if key != "featured"}
    return results.save(manifest, files), True


def _adds_to(here: StoredResult, imported: StoredResult) -> bool:
    if here.pending != imported.pending:
        return imported.pending < here.pending
    if "published" in imported.manifest:
        return False
    return here.in_gallery or "published" in here.manifest


def _extract(archive: zipfile.ZipFile, folder: Path) -> StoredResult:
    """Extract only the files that the manifest lists, whose names the store has checked."""
    members = {member.filename: member for member in archive.infolist()}
    for name in members:
        path = PurePosixPath(name.replace("\\", "/"))
        if path.is_absolute() or ".." in path.parts:
            raise LayerscopeError(f'"{name}" points outside its folder')
    _require_small(sum(member.file_size for member in archive.infolist()), MAX_BYTES, "it")
    if min((member.header_offset for member in archive.infolist()), default=0):
        raise zipfile.BadZipFile  # A truncated zip opens as the last .npz that it holds.
    manifests = [name for name in members if PurePosixPath(name).name == MANIFEST]
    if len(manifests) != 1:
        raise LayerscopeError(f"it must hold one {MANIFEST}, and holds {len(manifests)}")
    _require_small(members[manifests[0]].file_size, _MAX_MANIFEST_BYTES, MANIFEST)
    (folder / MANIFEST).write_bytes(archive.read(manifests[0]))
    found = results.read_as_written(folder)
    for file in found.manifest["files"]:
        if member := members.get(manifests[0].removesuffix(MANIFEST) + file):
            (folder / file).write_bytes(archive.read(member))
    return found


def _require_plain(found: StoredResult, file: str) -> None:
    """Check that a file is plain data, and does not unpack to a huge size."""
    content = found.read(file)
    if file.endswith(".npz"):
        with zipfile.ZipFile(io.BytesIO(content)) as arrays:
            _require_small(sum(array.file_size for array in arrays.infolist()), MAX_BYTES, file)
        found.arrays(file)  # Refuses pickles.
    elif pyarrow.parquet.read_metadata(io.BytesIO(content)).num_rows > _MAX_ROWS:
        raise LayerscopeError(f"{file} has over {_MAX_ROWS:,} rows")


def _require_small(size: int, limit: int, name: str) -> None:
    if size > limit:
        raise LayerscopeError(f"{name} unpacks to more than {limit // 2**20:,} MB")
