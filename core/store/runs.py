"""The runs in progress. Each has a file in `runs/`, and stops if that file is deleted."""

import json
import os
import re
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from .. import environment
from ..errors import LayerscopeError
from . import atomic, processes

_NAME = re.compile(r"[a-z]+-[0-9a-f]{12}\.[0-9a-f]{8}\.txt")
_current: ContextVar[Path | None] = ContextVar("run", default=None)
job_note: ContextVar[Path | None] = ContextVar("job", default=None)
"""In a job: the file that is to hold its result's id, once the input has decided that."""


@contextmanager
def recording(result_id: str, arguments: Sequence[str]) -> Iterator[None]:
    """Within this block, checkpoints and cached hidden states belong to this result."""
    record = environment.writable_folder("runs") / f"{result_id}.{uuid.uuid4().hex[:8]}.txt"
    atomic.write_json(record, {"arguments": arguments, **processes.describe(os.getpid())})
    outer = _current.set(record)
    try:
        if note := job_note.get():
            atomic.write_bytes(note, result_id.encode())
        yield
    finally:
        _current.reset(outer)
        record.unlink(missing_ok=True)


def result_of(record: Path) -> str:
    return record.name.partition(".")[0]


def stop_if_deleted() -> None:
    if (record := _current.get()) and not record.exists():
        raise LayerscopeError(
            f"{result_of(record)} was deleted while it was running, so it has stopped."
        )


def owner() -> str:
    """The id of the result that this run is writing for. Outside a run, it is empty."""
    stop_if_deleted()
    return result_of(record) if (record := _current.get()) else ""


def list_files() -> list[Path]:
    """Every run's record, with those that killed processes left."""
    return [file for file in environment.home().glob("runs/*") if _NAME.fullmatch(file.name)]


def in_progress() -> dict[Path, list[str]]:
    """The arguments of each run whose process is alive, by its record."""
    found = {}
    for file in list_files():
        with suppress(OSError, ValueError):
            if processes.find_alive(record := json.loads(file.read_bytes())):
                found[file] = record["arguments"]
    return found
