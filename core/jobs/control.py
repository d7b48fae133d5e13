"""Starting, cancelling and dismissing jobs."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock

from .. import environment
from ..hashing import digest
from ..store import atomic, processes
from ..studies.registry import STUDIES
from . import records
from .records import Job

_SECONDS_TO_SAVE = 30


def _lock() -> FileLock:
    return FileLock(environment.writable_folder("jobs") / atomic.LOCK)


def start(study: str, title: str, arguments: dict[str, Any], action: str = "") -> Job:
    """Run a study's function in a process of its own, unless the same call is running.

    An `action`, one of `takeaways.ACTIONS`, is run in place of that function.
    """
    environment.require_writable("start a job")
    environment.require_room("results")
    folder = environment.writable_folder("jobs") / digest(study, arguments)[:12]
    with _lock():
        if records.read_job(folder).state != "running":
            _stop(folder)  # A worker that has written its outcome may still be exiting.
            folder.mkdir(exist_ok=True)
            for name in (records.OUTCOME, records.PROGRESS, records.STOP, records.VECTORS):
                (folder / name).unlink(missing_ok=True)
            request = {"study": study, "title": title, "arguments": arguments, "action": action}
            atomic.write_json(folder / records.REQUEST, request | {"started": time.time()})
            _launch(folder)
    return records.read_job(folder)


def resume(job: Job) -> Job:
    request = job.request
    return start(request["study"], request["title"], request["arguments"], job.action)


def spawn(module: str, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """Run one of our modules. -P keeps a "core" in the working folder from standing in for ours."""
    paths = [str(environment.ROOT), *filter(None, [os.environ.get("PYTHONPATH")])]
    variables = {
        "PYTHONPATH": os.pathsep.join(paths),
        "PYTHONIOENCODING": "utf-8",
        "LAYERSCOPE_HOME": str(environment.home()),
    }
    return subprocess.Popen(
        [sys.executable, "-P", "-u", "-m", module, *arguments],
        env=os.environ | variables,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        **options,
    )


def _launch(folder: Path) -> None:
    with (folder / records.LOG).open("ab") as log:
        # Detached, so that stopping the server does not stop the job.
        streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        worker = spawn("core.jobs", str(folder), start_new_session=True, **streams)
    try:
        atomic.write_json(folder / records.PROCESS, processes.describe(worker.pid))
    except OSError:
        worker.kill()  # Without that record, it could be neither shown nor cancelled.
        raise


def _stop(folder: Path) -> None:
    """Kill a job's processes. That is safe at any moment, because every write is atomic."""
    if (process := records.live_process(folder)) is None:
        return
    with suppress(psutil.NoSuchProcess):
        for member in [*process.children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    psutil.wait_procs([process], timeout=3)


def _may_have_unsaved_work(job: Job) -> bool:
    """Whether it keeps checkpoints, and is counting steps between which it can stop."""
    kind = STUDIES[job.request["study"]].result
    keeps_checkpoints = kind.also_trains or not kind.caches_states
    return keeps_checkpoints and records.read_job(job.folder).fraction is not None


def _ask_to_stop(folder: Path) -> None:
    with suppress(OSError):  # On a full disk, the job is simply killed.
        (folder / records.STOP).touch()
        deadline = time.monotonic() + _SECONDS_TO_SAVE
        while records.read_job(folder).state == "running" and time.monotonic() < deadline:
            time.sleep(0.05)


def cancel(job: Job) -> None:
    """Stop a job. One that keeps checkpoints is first given time to save one."""
    with _lock():
        if _may_have_unsaved_work(job):
            _ask_to_stop(job.folder)
        _stop(job.folder)
        if job.folder.exists() and not (job.folder / records.OUTCOME).exists():
            atomic.write_json(job.folder / records.OUTCOME, {"state": "cancelled"})


def dismiss(job: Job) -> None:
    """Forget a job that has ended. Its result stays."""
    with _lock():
        if records.read_job(job.folder).state != "running":
            _remove(job)


def discard(job: Job) -> None:
    """Kill a job at once, saving nothing, and forget it."""
    with _lock():
        _remove(job)


def _remove(job: Job) -> None:
    _stop(job.folder)
    for file in job.files:
        file.unlink(missing_ok=True)
    with suppress(OSError):
        job.folder.rmdir()
