"""Where cells run: in processes on this machine, or on a dask.distributed cluster."""

import os
import tempfile
import threading
import time
import warnings
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import loky
import psutil

from ... import environment
from ...errors import LayerscopeError
from ...hashing import digest
from ...models.devices import list_devices
from .tasks import Hardware

_BYTES_A_PARAMETER, _BYTES_A_PROCESS = 120, 6 * 10**8


@dataclass(frozen=True)
class Workers:
    """`places` gives the hardware of each task that can run at once just now."""

    executor: Executor
    places: Callable[[], list[Hardware]]


def _end_with(parent: int) -> None:
    """So that no worker outlives a sweep that was killed."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _pool(size: int) -> Any:
    """Unlike the standard library's, loky's workers do not run the caller's script again."""
    return loky.ProcessPoolExecutor(size, initializer=_end_with, initargs=(os.getpid(),))


@contextmanager
def on_this_machine(device: str, cells: int, parameters: int) -> Iterator[Workers]:
    """A process for each GPU; on a CPU, for each core that has a cell and memory for it."""
    cores = loky.cpu_count(only_physical_cores=True)
    with _pool(1) as scout:  # Only a worker imports torch.
        devices = scout.submit(list_devices, device).result()
    if devices == ["cpu"]:
        need = _BYTES_A_PROCESS + _BYTES_A_PARAMETER * parameters
        devices *= max(1, min(cores, cells, psutil.virtual_memory().total // 2 // need))
    places = [Hardware(name, max(1, cores // len(devices))) for name in devices]
    executor = _pool(len(places))
    try:
        with warnings.catch_warnings():
            # Between two tasks, loky replaces a worker that has grown. Nothing is lost by it.
            warnings.filterwarnings("ignore", "A worker was restarted")
            yield Workers(executor, lambda: places)
    except loky.BrokenProcessPool:
        raise LayerscopeError(
            "A training process was killed, perhaps for want of memory. Run the sweep again: it "
            "goes on from its checkpoints."
        ) from None
    finally:
        executor.shutdown(kill_workers=True)


def _zip_our_code(folder: Path) -> Path:
    """So that a cluster's machines need only the libraries. The name changes with the code."""
    package = __name__.removesuffix(".studies.depth.workers").replace(".", "/")
    root = environment.ROOT / "core"
    files = {
        f"{package}/{f.relative_to(root).as_posix()}": f.read_text("utf-8")
        for f in root.rglob("*.py")
    }
    files.setdefault(f"{package.partition('/')[0]}/__init__.py", "")
    path = folder / f"layerscope-{digest(files)[:12]}.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name, code in files.items():
            archive.writestr(name, code)
    return path


@contextmanager
def on_cluster(address: str, device: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise LayerscopeError(
            'A scheduler needs dask.distributed. Install it with: pip install "distributed>=2025"'
        ) from None
    try:
        client = Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError):
        raise LayerscopeError(
            f"No dask scheduler answers at {address}. Start one with `dask scheduler`, and give "
            "its address, such as tcp://127.0.0.1:8786."
        ) from None

    def places() -> list[Hardware]:
        return [Hardware(device, None)] * len(client.nthreads())

    with client, tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")  # A leg carries its cell's state.
        try:
            client.upload_file(str(_zip_our_code(Path(scratch))))
            # Without pure=False, dask would take a repeated call for one already answered.
            yield Workers(client.get_executor(pure=False), places)
        except ModuleNotFoundError as error:
            raise LayerscopeError(
                f'The cluster lacks the package "{error.name}". Install Layerscope\'s '
                "requirements on each of its machines."
            ) from None
        except KilledWorker:
            raise LayerscopeError(
                "A cell killed every worker that tried it, perhaps for want of memory. Start them "
                "with a higher --memory-limit, and run the sweep again."
            ) from None
