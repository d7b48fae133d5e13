"""Recording a process on disk, and finding out later whether it is still alive."""

from typing import Any

import psutil


def start_time(process: psutil.Process) -> float:
    """When a process started. It tells apart two with the same id, even if the clock is reset."""
    return process.create_time() - (psutil.boot_time() if psutil.LINUX else 0)


def describe(pid: int) -> dict[str, Any]:
    return {"pid": pid, "mark": start_time(psutil.Process(pid))}


def find_alive(record: dict[str, Any]) -> psutil.Process | None:
    try:
        process = psutil.Process(record["pid"])
        same = abs(start_time(process) - record["mark"]) < 0.5
        return process if same and process.status() != psutil.STATUS_ZOMBIE else None
    except (KeyError, psutil.Error):
        return None
