"""Sweeps in real worker processes, on this machine and on a cluster."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil
import pytest

from core import environment, run_sweep
from core.store.results import scan
from core.studies.depth.result import DepthResult
from core.studies.depth.running import scheduling, workers
from tests.support.commands import run_command
from tests.support.helpers import free_port, wait_for

pytestmark = pytest.mark.processes


def test_the_command_trains_in_parallel_and_reports_what_was_dropped(numbers):
    for language, extra in (("de", "\neins " * 2 + "zwei " * 200), ("en", "one\n\nlong")):
        with (numbers / f"train.{language}").open("a") as file:
            file.write(extra)
    options = ("--source", "de", "--target", "en", "--cells", "1x1,2x1", "--steps", 3, "--beam", 2)
    done = run_command("sweep", numbers, *options, "--json")
    found = json.loads(done.stdout)
    assert found["pairs"] == {"train": 1501, "dev": 30, "test": 40}
    assert [(c["encoder"], c["decoder"], c["norm"], c["seed"]) for c in found["cells"]] == [
        (1, 1, "post", 0),
        (2, 1, "post", 0),
    ]
    assert all(0 <= cell["bleu"] < 20 and cell["speed"] > 0 for cell in found["cells"])
    for phrase in ("on this CPU", "2 in train", "over 100 tokens: 1", "also occur in training"):
        assert phrase in done.stderr
    again = run_command("sweep", numbers, *options)
    assert "Of 2 models: 2 failed to train." in again.stdout
    assert "Training the models" in done.stderr and "Training the models" not in again.stderr


def test_no_worker_outlives_a_killed_sweep(numbers):
    command = [sys.executable, "-m", "core", "sweep", numbers, "--pairs=de-en", "--steps=9999"]
    with subprocess.Popen(
        command, cwd=environment.ROOT, stderr=subprocess.PIPE, text=True
    ) as sweep:
        assert any("Training the models" in line for line in sweep.stderr)
        family = psutil.Process(sweep.pid).children()
        sweep.kill()

    def is_gone(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    assert family and wait_for(lambda: all(map(is_gone, family)))
    (stored,) = (found for found in scan()[0] if not found.in_gallery)
    assert DepthResult(stored).pending == 4


def test_a_worker_that_has_grown_is_replaced_without_a_warning(monkeypatch, recwarn):
    monkeypatch.setenv("LOKY_MAX_MEMORY_LEAK_SIZE", "-1e12")
    monkeypatch.setattr(workers, "present_devices", lambda: ["cpu"])
    monkeypatch.setattr(workers, "find_devices", lambda *_: (["cpu"], []))

    def slow_pid(_):
        time.sleep(0.6)  # loky looks at a worker's memory once a second.
        return os.getpid()

    with workers.on_this_machine("cpu", 1, 0) as pool:
        assert len(set(pool.executor.map(slow_pid, range(5)))) > 1
    assert not recwarn.list


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and its two workers by name. They lack our home and our code."""
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    own = {"LAYERSCOPE_READ_ONLY": "1", "LAYERSCOPE_HOME": str(tmp_path / "nowhere")}
    variables = os.environ | own | {"OMP_NUM_THREADS": "1", "PYTHONPATH": ""}
    with ExitStack() as stack:

        def start(*words):
            local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
            command = [sys.executable, "-m", "dask", *words, *local]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, env=variables))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", str(port))
        one_thread = ("--nthreads", "1", "--no-nanny")
        yield (
            address,
            {name: start("worker", address, "--name", name, *one_thread) for name in "ab"},
        )


def test_a_cluster_finishes_a_sweep_though_a_worker_is_killed_in_training(
    numbers, cluster, monkeypatch, home
):
    from distributed import Client

    address, processes = cluster
    settings = {
        "pairs": "de-en",
        "precision": "float32",
        "cells": "1x1,2x1",
        "steps": 12,
        "scheduler": address,
    }
    frozen = threading.Event()

    def freeze_a_worker(*_):
        """The sweep cannot finish, once it has sent this worker another segment."""
        if len(list(home.glob("checkpoints/*.leg-*"))) == 2 and not frozen.is_set():
            psutil.Process(processes["a"].pid).suspend()
            frozen.set()

    with Client(address, timeout=120) as client, ThreadPoolExecutor(1) as background:
        client.wait_for_workers(2, timeout=120)
        # This comes first, so that neither worker is still importing torch when the other ends.
        undisturbed = run_sweep(numbers, **settings).cells()
        shutil.rmtree(home)
        monkeypatch.setattr(scheduling, "SEGMENT_SECONDS", 0)
        sweep = background.submit(run_sweep, numbers, **settings, progress=freeze_a_worker)
        wait_for(
            lambda: sweep.done() or (frozen.is_set() and any(client.processing(["a"]).values()))
        )
        assert not sweep.done(), sweep.exception()
        processes["a"].kill()
        survived = sweep.result(timeout=300).cells()
        assert len(client.nthreads()) == 1
    assert survived[["dev_loss", "bleu"]].equals(undisturbed[["dev_loss", "bleu"]])
