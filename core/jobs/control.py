"""Starting, cancelling and dismissing jobs."""

import os
import shutil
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
from ..store import atomic
from . import records
from .records import Job


def _lock() -> FileLock:
    return FileLock(environment.writable_folder("jobs") / ".lock")


def start(study: str, title: str, arguments: dict[str, Any]) -> Job:
    """Run a study's function in a process of its own, unless the same call is running."""
    environment.require_writable("start a job")
    folder = environment.writable_folder("jobs") / digest(study, arguments)[:12]
    with _lock():
        if records.read_job(folder).state != "running":
            _stop(folder)  # A worker that has written its outcome may still be exiting.
            folder.mkdir(exist_ok=True)
            for name in (records.OUTCOME, records.PROGRESS):
                (folder / name).unlink(missing_ok=True)
            request = {"study": study, "title": title, "arguments": arguments}
            atomic.write_json(folder / records.REQUEST, request | {"started": time.time()})
            _launch(folder)
    return records.read_job(folder)


def resume(job: Job) -> Job:
    return start(job.request["study"], job.request["title"], job.request["arguments"])


def _launch(folder: Path) -> None:
    paths = [str(environment.ROOT), *filter(None, [os.environ.get("PYTHONPATH")])]
    variables = {
        "PYTHONPATH": os.pathsep.join(paths),
        "PYTHONIOENCODING": "utf-8",
        "LAYERSCOPE_HOME": str(environment.home()),
    }
    with (folder / records.LOG).open("ab") as log:
        # Detached, so that stopping the server does not stop the job. -P keeps a folder named
        # "core" in the working directory from standing in for ours.
        worker = subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", "core.jobs", str(folder)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=os.environ | variables,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    try:
        mark = records.start_time(psutil.Process(worker.pid))
        atomic.write_json(folder / records.PROCESS, {"pid": worker.pid, "mark": mark})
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


def cancel(job: Job) -> None:
    with _lock():
        _stop(job.folder)
        if job.folder.exists() and not (job.folder / records.OUTCOME).exists():
            atomic.write_json(job.folder / records.OUTCOME, {"state": "cancelled"})


def dismiss(job: Job) -> None:
    """Forget a job that has ended. Its result stays."""
    with _lock():
        if records.read_job(job.folder).state != "running":
            shutil.rmtree(job.folder, ignore_errors=True)
