"""Atomic writes: a reader sees the old content or the new, never a part."""

import errno
import json
import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
from filelock import FileLock

from ..errors import LayerscopeError, as_os_errors

DRAFT_SUFFIX = ".layerscope-draft"
LOCK = ".layerscope-lock"
_ABANDONED_AFTER_SECONDS = 3600
OwnFiles = Callable[[Path], list[Path]]
"""Lists the files in a folder that Layerscope wrote."""


def _draft_path(path: Path) -> Path:
    """A hidden, unused name on the same file system, where a rename is atomic."""
    return path.with_name(f".{path.name[:50]}.{uuid.uuid4().hex[:8]}.{os.getpid()}{DRAFT_SUFFIX}")


def is_being_written(draft: Path) -> bool:
    """Whether the process that began this draft is still alive."""
    writer = draft.stem.rpartition(".")[2]
    return writer.isdecimal() and psutil.pid_exists(int(writer))


def set_aside(path: Path) -> Path:
    """Where a folder waits while it is replaced. If `path` is absent, readers look here."""
    return path.with_name(f".{path.name}.previous")


def _clear_abandoned(folder: Path) -> None:
    """Delete the drafts left by writers that were killed."""
    for draft in folder.glob(f".*{DRAFT_SUFFIX}"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                shutil.rmtree(draft) if draft.is_dir() else draft.unlink()


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def _replace(source: Path, target: Path) -> None:
    # Windows refuses to replace a file while another process reads it.
    for _ in range(20):
        try:
            source.replace(target)
            return
        except PermissionError:
            time.sleep(0.05)
    source.replace(target)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Make an error name `path`. It would otherwise name a draft or, on a full disk, nothing."""
    try:
        with as_os_errors():
            yield
    except OSError as error:
        if error.errno and (not error.filename or DRAFT_SUFFIX in str(error.filename)):
            error.filename = str(path)
        raise


@contextmanager
def making_parents(path: Path) -> Iterator[None]:
    """Make the folders above `path`, and afterwards remove those of them that are new and empty."""
    missing = [folder for folder in path.parents if not folder.exists()]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        for folder in missing:
            with suppress(OSError):
                folder.rmdir()


def try_writing(path: Path) -> None:
    """Raise now the error that writing this file would meet at once. Nothing is left behind."""
    with making_parents(path), _naming(path):
        draft = _draft_path(path)
        draft.touch()
        draft.unlink()


def write_bytes(path: Path, content: bytes, when_ready: Callable[[], None] = lambda: None) -> None:
    """`when_ready` is called just before the file takes its place, and may raise to prevent it."""
    _clear_abandoned(path.parent)
    draft = _draft_path(path)
    try:
        with _naming(path):
            draft.write_bytes(content)
            _flush(draft)
            when_ready()
            _replace(draft, path)
    finally:
        with suppress(OSError):  # If it could not be made, that error is the one to report.
            draft.unlink()


def write_json(path: Path, value: object) -> None:
    text = json.dumps(value, indent=1, ensure_ascii=False, allow_nan=False)
    write_bytes(path, f"{text}\n".encode())


@contextmanager
def write_folder(path: Path, own_files: OwnFiles = lambda folder: []) -> Iterator[Path]:
    """Yield an empty folder that takes the place of `path` once the block ends without error.

    The old folder's `own_files` are deleted. Anything else in it moves to the new folder.
    """
    _clear_abandoned(path.parent)
    draft, old = _draft_path(path), set_aside(path)
    with making_parents(path), _naming(path):
        draft.mkdir()
        try:
            yield draft
            for file in draft.iterdir():
                _flush(file)
            with locked(path):
                if path.exists():
                    _discard(old, path, own_files)
                    _replace(path, old)
                _replace(draft, path)
                _discard(old, path, own_files)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def is_in_use(path: Path) -> bool:
    return path.is_file() or any(path.glob("*"))


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder that, if all goes well, becomes the absent or empty `path`."""
    in_use = f"{path} is in use, and is left as it is. Give a new folder."
    if is_in_use(path):
        raise LayerscopeError(in_use)
    _clear_abandoned(path.parent)
    draft = _draft_path(path)
    with making_parents(path), _naming(path):
        draft.mkdir()
        try:
            yield draft
            for file in filter(Path.is_file, draft.rglob("*")):
                _flush(file)
            try:
                with suppress(FileNotFoundError):
                    path.rmdir()
                _replace(draft, path)
            except OSError as error:
                if error.errno in (errno.ENOTEMPTY, errno.EEXIST, errno.ENOTDIR):
                    cause = "Something else, such as another save, wrote there first."
                    raise LayerscopeError(f"{cause} {in_use}") from None
                raise
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _discard(old: Path, path: Path, own_files: OwnFiles) -> None:
    """Delete a folder that was set aside, moving to `path` what somebody else had put in it."""
    if old.is_symlink():
        old.unlink()
    elif old.exists():
        for file in own_files(old):
            file.unlink()
        for other in list(old.iterdir()):
            path.mkdir(exist_ok=True)
            taken = (path / other.name).exists()
            _replace(
                other, path / (f"{other.name}.{uuid.uuid4().hex[:8]}" if taken else other.name)
            )
        old.rmdir()


def locked(folder: Path) -> FileLock:
    """The lock to hold while moving or changing this folder."""
    return FileLock(folder.with_name(LOCK))


def remove_folder(path: Path, own_files: OwnFiles) -> None:
    """Delete a folder's `own_files`, and the folder too if it holds nothing else."""
    old = set_aside(path)
    with locked(path):
        _discard(old, path, own_files)
        if path.exists():
            _replace(path, old)
            _discard(old, path, own_files)


def write_new_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write all of these files or none. If one is there already, that is an error."""
    with making_parents(folder / next(iter(files))), ExitStack() as undo:
        for name, content in files.items():
            (folder / name).touch(exist_ok=False)
            undo.callback((folder / name).unlink)
            write_bytes(folder / name, content)
        undo.pop_all()
