"""A record of the checkpoints and hidden states that each run uses, so that they can be freed.

A record is a file in `runs/`: a line of JSON, then a line for each thing used. Deleting the file
stops the run, in whichever process it is, before it writes anything more.
"""

import json
import os
import re
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from .. import environment
from ..errors import LayerscopeError
from . import atomic, processes

_NAME = re.compile(r"[a-z]+-[0-9a-f]{12}\.[0-9a-f]{8}\.txt")
_ENDED = "ended"
_record: ContextVar[Path | None] = ContextVar("record", default=None)
current_job: ContextVar[str] = ContextVar("job", default="")


@dataclass(frozen=True)
class RunRecord:
    path: Path
    result_id: str
    job_id: str  # Empty for a command or a Python call.
    arguments: list[str]
    started: float
    is_running: bool
    checkpoints: set[str]
    states: set[str]


@contextmanager
def recording(result_id: str, arguments: Sequence[str]) -> Iterator[None]:
    """Record what is used within this block."""
    path = environment.writable_folder("runs") / f"{result_id}.{uuid.uuid4().hex[:8]}.txt"
    header = {"job": current_job.get(), "arguments": arguments, "started": time.time()}
    atomic.write_bytes(path, f"{json.dumps(header | processes.describe(os.getpid()))}\n".encode())
    outer = _record.set(path)
    try:
        yield
    finally:
        _record.reset(outer)
        with suppress(OSError):
            _append(path, _ENDED)


def _append(path: Path, line: str) -> None:
    with path.open("r+b") as file:  # Unlike "a", this does not bring back a deleted file.
        file.seek(0, os.SEEK_END)
        file.write(f"{line}\n".encode())


def stop_if_deleted() -> None:
    if (path := _record.get()) and not path.exists():
        result_id = path.name.partition(".")[0]
        raise LayerscopeError(f"{result_id} was deleted while it was running, so it has stopped.")


def note_use(kind: Literal["checkpoint", "state"], name: str) -> None:
    stop_if_deleted()
    if path := _record.get():
        _append(path, f"{kind} {name}")


def _read(path: Path) -> RunRecord:
    first, *lines = path.read_text("utf-8").splitlines()
    header, uses = json.loads(first), [line.partition(" ") for line in lines]
    return RunRecord(
        path,
        path.name.partition(".")[0],
        header["job"],
        header["arguments"],
        header["started"],
        _ENDED not in lines and processes.find_alive(header) is not None,
        {name for kind, _, name in uses if kind == "checkpoint"},
        {name for kind, _, name in uses if kind == "state"},
    )


def list_runs() -> list[RunRecord]:
    """Every run's record, oldest first."""
    found = []
    for path in environment.home().glob("runs/*.txt"):
        if _NAME.fullmatch(path.name):
            with suppress(OSError, ValueError, KeyError):
                found.append(_read(path))
    return sorted(found, key=lambda run: run.started)
