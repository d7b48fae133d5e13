"""The job's process: it calls the same function as the command line, and records how that goes."""

import os
import time
import traceback
from pathlib import Path
from typing import Any

from ..errors import LayerscopeError, describe_os_error
from ..progress import Cancelled
from ..store import atomic, runs
from ..studies import takeaways
from ..studies.registry import STUDIES
from ..terminal import messages_on_stderr
from . import records

_SECONDS_BETWEEN_WRITES = 0.3
_RESERVE_BYTES = 2**16


class ProgressFile:
    """Writes progress to the job's folder, with an estimate of when the current stage will end."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / records.PROGRESS
        self._stage, self._first_done, self._since, self._written = "", 0, 0.0, 0.0

    def __call__(self, stage: str, done: int, total: int) -> None:
        if self._path.with_name(records.STOP).exists():
            raise Cancelled
        now = time.time()
        if stage != self._stage:
            print(time.strftime("%H:%M:%S"), stage)
            self._stage, self._first_done, self._since = stage, done, now
        elif now - self._written < _SECONDS_BETWEEN_WRITES:
            return
        made = done - self._first_done
        finish = now + (now - self._since) / made * (total - done) if made > 0 else None
        record = {"stage": stage, "done": done, "total": total, "expected_finish": finish}
        atomic.write_json(self._path, record)
        self._written = now


def _carry_out(request: dict[str, Any], folder: Path) -> dict[str, str]:
    arguments = {**request["arguments"], "progress": ProgressFile(folder)}
    if action := request.get("action"):
        if action == "embed":  # The user's file may be replaced before this job's is downloaded.
            arguments["copy"] = folder / records.VECTORS
        return {"message": "\n".join(takeaways.describe(takeaways.ACTIONS[action](**arguments)))}
    return {"result": STUDIES[request["study"]].function(**arguments).id}


def explain(error: Exception) -> str:
    """A message for the user. An unexpected error's traceback goes to the log."""
    if isinstance(error, LayerscopeError):
        return str(error)
    if isinstance(error, OSError):
        return describe_os_error(error)
    traceback.print_exception(error)
    return f"An unexpected {type(error).__name__} stopped the job. The log has the details."


def work(folder: Path) -> None:
    reserve = folder / records.RESERVE  # Deleted at the end, to leave room to report a full disk.
    request = records.read_record(folder / records.REQUEST)
    outer = runs.job_note.set(folder / records.TARGET)
    try:
        reserve.write_bytes(os.urandom(_RESERVE_BYTES))
        with messages_on_stderr():
            outcome = {"state": "done", **_carry_out(request, folder)}
    except Cancelled as stop:
        outcome = {"state": "cancelled", "message": " ".join(getattr(stop, "__notes__", []))}
    except Exception as error:
        outcome = {"state": "failed", "message": explain(error)}
    runs.job_note.reset(outer)
    reserve.unlink(missing_ok=True)
    atomic.write_json(folder / records.OUTCOME, outcome)
    print(time.strftime("%H:%M:%S"), outcome.get("message") or outcome["state"].capitalize())
