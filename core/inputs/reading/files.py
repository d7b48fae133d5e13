"""List input files, also in folders and zips, and read them in blocks up to a size limit."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ...errors import LayerscopeError, LimitError

BLOCK_BYTES, MAX_OFFICE_BYTES = 2**20, 500 * 2**20
_COMPRESSIONS: dict[str, tuple[str, Callable[[IO[bytes]], Any]]] = {
    ".gz": ("gzip", gzip.open),
    ".xz": ("xz", lzma.open),
    ".bz2": ("bzip2", bz2.open),
}
_NOT_THE_USERS = (
    *("__MACOSX", "Thumbs.db", "desktop.ini"),
    *("node_modules", "__pycache__", "site-packages"),
)
_ENVIRONMENT = re.compile(r"(.*/)(?:pyvenv\.cfg|conda-meta/.*)")
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)


def too_large(name: str, limit: int) -> LimitError:
    return LimitError(
        f"{name} is past the limit of {limit // 2**20:,} MB, unpacked. Give a part of it."
    )


@dataclass(frozen=True)
class InputFile:
    """A file or zip member. `size` is its bytes as stored; `limit` applies after decompression.

    `encoding` is the one that the user gave for its text, if any.
    """

    name: str
    size: int
    limit: int
    _open: Callable[[], IO[bytes]]
    encoding: str | None = None

    def __post_init__(self) -> None:
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise LayerscopeError(
                f'"{self.encoding}" is not a known encoding. Give one such as utf-8, utf-16, '
                "windows-1250 or shift_jis, or leave it out to have it detected."
            ) from None

    @classmethod
    def at(cls, path: Path, limit: int, name: str = "", encoding: str | None = None) -> "InputFile":
        if path.is_dir():
            raise LayerscopeError(f"{path} is a folder. Give the path of a file inside it.")
        return cls(name or path.name, path.stat().st_size, limit, lambda: path.open("rb"), encoding)

    @property
    def plain_name(self) -> str:
        """The name in lower case, without its folders or a compression suffix such as .gz."""
        path = PurePosixPath(self.name.lower())
        return path.stem if path.suffix in _COMPRESSIONS else path.name

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.plain_name).suffix

    def starts_with(self, *signatures: bytes) -> bool:
        return next(self.blocks(), b"").startswith(signatures)

    def content(self) -> bytes:
        return b"".join(self.blocks())

    def office_content(self) -> bytes:
        """The same for a workbook or a Word file, which is a zip that may unpack to far more."""
        content = self.content()
        if zipfile.is_zipfile(stream := io.BytesIO(content)):
            members = zipfile.ZipFile(stream).infolist()
            if sum(member.file_size for member in members) > MAX_OFFICE_BYTES:
                raise too_large(self.name, MAX_OFFICE_BYTES)
        return content

    def blocks(self, limit: int | None = None) -> Iterator[bytes]:
        """A format that is read whole may give a lower `limit`."""
        limit = min(self.limit, limit or self.limit)
        if self.size > limit:
            raise too_large(self.name, limit)
        kind, unpack = _COMPRESSIONS.get(PurePosixPath(self.name.lower()).suffix, ("zip", None))
        read = 0
        try:
            with self._open() as stored, unpack(stored) if unpack else stored as stream:
                while block := stream.read(BLOCK_BYTES):
                    if (read := read + len(block)) > limit:
                        raise too_large(self.name, limit)
                    yield block
        except (*ZIP_ERRORS, lzma.LZMAError) as error:
            if isinstance(error, OSError) and error.errno:
                raise LayerscopeError(
                    f"{self.name} cannot be read: {error.strerror}. Check its permissions."
                ) from None
            raise LayerscopeError(
                f"{self.name} is not a whole {kind} file, or has a password. Compress it again."
            ) from None


def _is_system_file(name: str) -> bool:
    parts = [part for part in PurePosixPath(name).parts if part != ".."]
    return any(part.startswith((".", "~$")) or part in _NOT_THE_USERS for part in parts)


def _users_own(names: list[str]) -> list[str]:
    """Of the files in a folder or a zip, those that are not the system's, or in an environment."""
    environments = tuple({found[1] for found in map(_ENVIRONMENT.fullmatch, names) if found})
    return [name for name in names if not (_is_system_file(name) or name.startswith(environments))]


def natural_order(name: str) -> list[str | int]:
    """A sort key that puts 2.txt before 10.txt."""
    parts = re.split(r"([0-9]{1,30})", name.casefold())
    return [int(part) if at % 2 else part for at, part in enumerate(parts)]


@contextmanager
def list_files(path: Path, limit: int, encoding: str | None = None) -> Iterator[list[InputFile]]:
    """List a file, or a folder's files at any depth, in order of name. A zip gives its members."""
    named = {path.name: path}
    if path.is_dir():
        inside = (file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file())
        named = {name: path / name for name in _users_own(list(inside))}
    with ExitStack() as archives:
        found = []
        for name, file in sorted(named.items()):
            if file.suffix.lower() != ".zip":
                found.append(InputFile.at(file, limit, name, encoding))
                continue
            try:
                archive = archives.enter_context(zipfile.ZipFile(file))
            except (zipfile.BadZipFile, NotImplementedError, ValueError):
                raise LayerscopeError(f"{name} is not a whole zip file. Zip it again.") from None
            members = _users_own([one.filename for one in archive.infolist() if not one.is_dir()])
            found += [
                InputFile(one.filename, one.file_size, limit, partial(archive.open, one), encoding)
                for one in map(archive.getinfo, members)
            ]
        yield sorted(found, key=lambda file: natural_order(file.name))


@contextmanager
def only_table(path: Path, limit: int, encoding: str | None = None) -> Iterator[InputFile]:
    """A table's file, which may be alone in a folder or a zip."""
    with list_files(path, limit, encoding) as files:
        if len(files) != 1:
            raise LayerscopeError(f"{path.name} holds {len(files)} files. Give one table.")
        yield files[0]
