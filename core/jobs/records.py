"""A job's state, as files in its folder. The page, the launcher and the worker share only these."""

import json
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import psutil

from .. import environment
from ..store import processes
from ..studies.registry import STUDIES

REQUEST, PROCESS, PROGRESS, OUTCOME = (
    f"{name}.json" for name in ("request", "process", "progress", "outcome")
)
LOG, RESERVE, STOP, TARGET, VECTORS = "log.txt", "reserve", "stop", "target.txt", "vectors.npy"
State = Literal["running", "done", "failed", "cancelled", "interrupted"]


def read_record(path: Path) -> dict[str, Any]:
    try:
        record = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return record if isinstance(record, dict) else {}


def live_process(folder: Path) -> psutil.Process | None:
    return processes.find_alive(read_record(folder / PROCESS))


@dataclass(frozen=True)
class Job:
    """`fraction` and `seconds_left` are of the current stage, and None until they are known."""

    folder: Path
    request: dict[str, Any]
    state: State
    stage: str
    fraction: float | None
    seconds_left: float | None
    result_id: str
    message: str

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def action(self) -> str:
        """Empty for a run of a study."""
        return self.request.get("action", "")

    @property
    def target(self) -> str:
        """The id of the result that it makes or works on. A run knows it once it has its input."""
        if self.action:
            return self.request["arguments"]["result"]
        try:
            return self.result_id or (self.folder / TARGET).read_text("utf-8")
        except FileNotFoundError:
            return ""

    @property
    def files(self) -> list[Path]:
        names = (PROCESS, REQUEST, PROGRESS, OUTCOME, LOG, RESERVE, STOP, TARGET, VECTORS)
        return [self.folder / name for name in names if (self.folder / name).exists()]

    def log(self, most_bytes: int = 8000) -> str:
        try:
            return (self.folder / LOG).read_bytes()[-most_bytes:].decode(errors="replace")
        except OSError:
            return ""


def read_job(folder: Path) -> Job:
    # Check the process first, because a worker writes its outcome before it exits.
    alive = live_process(folder) is not None
    outcome, progress = read_record(folder / OUTCOME), read_record(folder / PROGRESS)
    total, finish = progress.get("total"), progress.get("expected_finish")
    return Job(
        folder,
        read_record(folder / REQUEST),
        outcome.get("state", "running" if alive else "interrupted"),
        progress.get("stage", "Starting"),
        min(1.0, progress["done"] / total) if total else None,
        max(0.0, finish - time.time()) if finish else None,
        outcome.get("result", ""),
        outcome.get("message", ""),
    )


def list_jobs() -> list[Job]:
    """List every job, newest first."""
    jobs = [read_job(path.parent) for path in environment.home().glob(f"jobs/*/{PROCESS}")]
    known = [job for job in jobs if job.request.get("study") in STUDIES]
    return sorted(known, key=lambda job: job.request["started"], reverse=True)
