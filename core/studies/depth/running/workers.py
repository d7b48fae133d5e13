"""Where models are trained: in processes on this machine, or on a dask.distributed cluster."""

import os
import tempfile
import threading
import time
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor, wait
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import loky
import psutil

from .... import environment, memory
from ....errors import LayerscopeError
from ....hashing import digest
from ....models.hardware.devices import find_devices, present_devices
from ....models.hardware.failures import report_skipped_devices
from ..recipes import Recipe
from .estimates import bytes_to_train
from .tasks import Finished, Hardware, Paused, Segment, Shape


@dataclass(frozen=True)
class Workers:
    """An executor, and `slots`, which lists the hardware for each task it can now run at once.

    With several cards, `executor` serves the first slot, and `by_card` has one for each card.
    """

    executor: Executor
    slots: Callable[[], list[Hardware]]
    by_card: Mapping[str, Executor] = field(default_factory=dict)

    def executor_for(self, slot: Hardware) -> Executor:
        return self.by_card.get(slot.device, self.executor)


def run_segment(segment: Segment) -> Paused | Finished:
    """Train on a worker. The import is here so that the process sending tasks needs no torch."""
    from .training import train

    return train(segment)


def run_timing(
    recipe: Recipe, subwords: int, shapes: list[Shape], hardware: Hardware
) -> dict[str, Any]:
    from .timing import time_decoding

    return time_decoding(recipe, subwords, shapes, hardware)


def _exit_with_parent(parent: int) -> None:
    """Make this worker exit when its parent does, so that none outlives a killed sweep."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _pool(size: int) -> Iterator[Executor]:
    """Make a loky pool, whose workers, unlike the standard library's, do not rerun `__main__`."""
    pool = loky.ProcessPoolExecutor(size, initializer=_exit_with_parent, initargs=(os.getpid(),))
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def _start(pools: ExitStack, device: str, size: int, cores: int) -> Workers:
    """Start `size` processes on a CPU. A GPU gets a pool of one, so no process takes two cards."""
    executor = pools.enter_context(_pool(size))
    # Asking every worker makes them all import torch in parallel. Only one tries the cards.
    wait([executor.submit(present_devices) for _ in range(size)])
    devices, skipped = executor.submit(find_devices, device, True).result()
    report_skipped_devices(skipped)
    by_card = {}
    if devices == ["cpu"]:
        devices *= size
    else:
        pools.close()
        by_card = {name: pools.enter_context(_pool(1)) for name in devices}
        executor = by_card[devices[0]]
    slots = [Hardware(name, max(1, cores // len(devices))) for name in devices]
    return Workers(executor, lambda: slots, by_card)


@contextmanager
def on_this_machine(device: str, cells: int, parameters: int) -> Iterator[Workers]:
    """Start a process for each GPU, or on a CPU for each core, as models and memory allow."""
    cores = loky.cpu_count(only_physical_cores=True)
    size = max(1, min(cores, cells, memory.total() // 2 // bytes_to_train(parameters)))
    try:
        with warnings.catch_warnings(), ExitStack() as pools:
            # Between tasks, loky replaces a worker whose memory has grown. No work is lost.
            warnings.filterwarnings("ignore", "A worker was restarted")
            yield _start(pools, device, size, cores)
    except loky.BrokenProcessPool:
        raise LayerscopeError(
            "A training process was killed, perhaps for lack of memory. Run the sweep again: it "
            "resumes from its checkpoints."
        ) from None


def _zip_our_code(folder: Path) -> Path:
    """Zip this package, so that a cluster needs only the libraries. The name hashes the code."""
    package = environment.__name__.removesuffix(".environment").replace(".", "/")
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

    def slots() -> list[Hardware]:
        return [Hardware(device, None)] * len(client.nthreads())

    with client, tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")  # A segment holds a checkpoint.
        try:
            client.upload_file(str(_zip_our_code(Path(scratch))))
            # Without pure=False, dask would reuse the result of an identical earlier call.
            yield Workers(client.get_executor(pure=False), slots)
        except ModuleNotFoundError as error:
            raise LayerscopeError(
                f'The cluster lacks the package "{error.name}". Install Layerscope\'s '
                "requirements on each of its machines."
            ) from None
        except KilledWorker:
            raise LayerscopeError(
                "Every worker that tried one of the models died, perhaps for lack of memory. Start "
                "them with a higher memory limit, and run the sweep again."
            ) from None
