import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

import psutil
import pytest

from core import LayerscopeError, environment, run_sweep
from core.gallery.publishing import publish
from core.store.results import scan
from core.studies.depth import scheduling, sentences, workers
from core.studies.depth.charts import comparison, costs, sweeps
from core.studies.depth.noise import Scores
from core.studies.depth.result import DepthResult
from core.studies.depth.tasks import Hardware
from core.studies.depth.translations import side_by_side
from core.studies.depth.verdicts import verdicts
from core.studies.depth.workers import run_segment
from tests.support.figures import drawn_texts
from tests.support.helpers import free_port, run_cli, wait_for

TINY_SWEEP = {"source": "de", "target": "en", "preset": "tiny", "precision": "float32"}


@pytest.fixture
def legs(monkeypatch):
    """Runs sweeps in this process, and lists the legs run."""
    ran = []

    @contextmanager
    def here(*_):
        with ThreadPoolExecutor(1) as executor:
            yield workers.Workers(executor, lambda: [Hardware("cpu", None)])

    monkeypatch.setattr(workers, "on_this_machine", here)
    monkeypatch.setattr(scheduling, "run_segment", lambda leg: ran.append(leg) or run_segment(leg))
    return ran


def own_sweep():
    return next(DepthResult(s) for s in scan()[0] if s.study == "depth" and not s.in_gallery)


def test_a_cell_is_trained_once_across_sweeps_and_the_gallery(numbers, legs, tmp_path, monkeypatch):
    first = run_sweep(numbers, cells="1x1,2x1", **TINY_SWEEP)
    second = run_sweep(numbers, cells=["1x1", "1x1:en-fr"], norms="post,pre", **TINY_SWEEP)
    assert len(legs) == 2 + 3 and list(second.pairs) == ["de-en", "en-fr"]
    assert run_sweep(**second.arguments).id == second.id and len(legs) == 5

    monkeypatch.setattr(environment, "GALLERY", tmp_path / "gallery")
    publish(first.stored, environment.GALLERY, featured=False)
    monkeypatch.setenv("LAYERSCOPE_HOME", str(tmp_path / "another-home"))
    wider = run_sweep(numbers, cells="1-2x1,1x2", **TINY_SWEEP)
    assert len(legs) == 6 and side_by_side(wider, wider.table.iloc[0], wider.table.iloc[1]) is None
    whole = run_sweep(**wider.arguments, recompute=True)
    assert (
        len(legs) == 8 and len(side_by_side(whole, whole.table.iloc[0], whole.table.iloc[1])) == 40
    )


def test_a_speed_up_that_changes_scores_makes_other_cells_and_says_so(numbers, legs):
    usual = run_sweep(numbers, cells="1x1", steps=3, **TINY_SWEEP)
    assert not any("scores" in note for note in usual.to_json()["notes"])
    for change, flag, phrase in (
        ({"precision": "bfloat16"}, "--precision bfloat16", "bfloat16 is quicker"),
        ({"batch_tokens": 500}, "--batch-tokens 500", "up to 500 tokens"),
    ):
        other = run_sweep(**usual.arguments | change)
        assert other.cells()["dev_loss"].item() != usual.cells()["dev_loss"].item()
        assert flag in other.stored.manifest["command"] and other.title != usual.title
        assert any(phrase in note for note in other.to_json()["notes"])
        assert run_sweep(**other.arguments).id == other.id != usual.id
    assert len(legs) == 3


def test_a_stopped_sweep_shows_pending_cells_and_loses_no_finished_leg(
    numbers, legs, monkeypatch, home
):
    expected = run_sweep(numbers, cells="1x1,1x2", steps=6, **TINY_SWEEP).cells()
    shutil.rmtree(home)
    legs.clear()
    monkeypatch.setattr(scheduling, "SEGMENT_SECONDS", 0)
    save = scheduling.checkpoints.save

    def stop_once(name, content):
        if len(legs) == 9:
            raise KeyboardInterrupt
        save(name, content)

    monkeypatch.setattr(scheduling.checkpoints, "save", stop_once)
    with pytest.raises(KeyboardInterrupt):
        run_sweep(numbers, cells="1x1,1x2", steps=6, **TINY_SWEEP)
    assert own_sweep().pending == 1 and own_sweep().to_json()["cells"][1]["bleu"] is None
    resumed = run_sweep(numbers, cells="1x1,1x2", steps=6, **TINY_SWEEP)
    assert len(legs) == 12 + 1
    assert resumed.cells()[["dev_loss", "chrf"]].equals(expected[["dev_loss", "chrf"]])


def test_a_diverged_cell_is_shown_and_the_rest_go_on(numbers, legs, monkeypatch):
    def unlucky(leg):
        wild = replace(leg.recipe, peak_rate=1e30)
        return run_segment(replace(leg, recipe=wild) if leg.cell.encoder == 1 else leg)

    monkeypatch.setattr(scheduling, "run_segment", unlucky)
    result = run_sweep(numbers, cells="1x1,2x2,6x6,2x2:seed1", steps=2, **TINY_SWEEP)
    assert result.cells()["status"].tolist() == ["diverged", "failed", "failed", "failed"]
    assert sentences.progress(result) == "Of 4 cells: 1 diverged, 3 failed to train."
    scores = Scores(result)
    designs, (one, other) = scores.designs, (scores.of(d) for _, d in scores.designs.iterrows())
    figures = [
        sweeps.depth_sweeps(result, scores, verdicts(scores, "de-en")),
        costs.grid(result.table, designs, "bleu", designs[:1]),
        costs.against_cost(designs, designs[:0], "speed", "dev_bleu"),
        comparison.learning_curves(result, {"a": one, "b": other}),
        comparison.difference(scores.resampled(one), scores.difference(one, other)),
    ]
    texts = [drawn_texts(figure) for figure in figures]
    assert all(texts) and {"×", "!"} <= set(texts[0]) and "×" in texts[1]


def test_the_command_trains_in_parallel_and_reports_what_was_dropped(numbers):
    for language, extra in (("de", "\neins " * 2 + "zwei " * 200), ("en", "one\n\nlong")):
        with (numbers / f"train.{language}").open("a") as file:
            file.write(extra)
    options = ("--source", "de", "--target", "en", "--cells", "1x1,2x1", "--steps", 3, "--beam", 2)
    done = run_cli("sweep", numbers, *options, "--json")
    found = json.loads(done.stdout)
    assert found["pairs"] == {"train": 1501, "dev": 30, "test": 40}
    assert [(c["encoder"], c["decoder"], c["norm"], c["seed"]) for c in found["cells"]] == [
        (1, 1, "post", 0),
        (2, 1, "post", 0),
    ]
    assert all(0 <= cell["bleu"] < 20 and cell["speed"] > 0 for cell in found["cells"])
    for phrase in ("on this CPU", "2 in train", "over 100 pieces: 1", "also occur in training"):
        assert phrase in done.stderr
    again = run_cli("sweep", numbers, *options)
    assert "Copying the source" in again.stdout
    assert "Training the models" in done.stderr and "Training the models" not in again.stderr


def test_no_worker_outlives_a_killed_sweep(numbers):
    command = [
        sys.executable,
        "-m",
        "core",
        "sweep",
        numbers,
        "--pairs",
        "de-en",
        "--steps",
        "9999",
    ]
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
    assert own_sweep().pending == 4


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


def test_a_cluster_finishes_a_sweep_though_a_worker_is_killed_mid_cell(
    numbers, cluster, monkeypatch, home
):
    from distributed import Client

    address, processes = cluster
    monkeypatch.setattr(scheduling, "SEGMENT_SECONDS", 0.1)
    settings = TINY_SWEEP | {"cells": "1x1,2x1", "steps": 150, "scheduler": address}
    with Client(address, timeout=120) as client, ThreadPoolExecutor(1) as background:
        client.wait_for_workers(2, timeout=120)
        sweep = background.submit(run_sweep, numbers, **settings)
        wait_for(lambda: sweep.done() or len(list(home.glob("checkpoints/leg-*"))) == 2)
        busy = wait_for(
            lambda: sweep.done() or [w for w, tasks in client.processing().items() if tasks]
        )
        assert not sweep.done(), sweep.exception()
        processes[client.scheduler_info()["workers"][busy[0]]["name"]].kill()
        survived = sweep.result(timeout=300).cells()
        assert len(client.nthreads()) == 1
    shutil.rmtree(home)
    undisturbed = run_sweep(numbers, **settings).cells()
    assert survived[["dev_loss", "bleu"]].equals(undisturbed[["dev_loss", "bleu"]])


@pytest.mark.parametrize(
    ("settings", "phrase"),
    [
        ({"target": None}, "both a source and a target"),
        ({"experiments": 5}, "no experiment"),
        ({"norms": "none"}, "post, pre or both"),
        ({"preset": "huge"}, "quick, cpu, paper"),
        ({"batch_tokens": 5}, "from 128"),
        ({"precision": "half"}, "auto, float32, bfloat16"),
        ({"beam": 0}, "1 \\(greedy\\)"),
        ({"scheduler": "nonsense://"}, "No dask scheduler"),
    ],
)
def test_a_bad_setting_says_what_is_needed(numbers, settings, phrase):
    with pytest.raises(LayerscopeError, match=phrase):
        run_sweep(numbers, **TINY_SWEEP | {"cells": "1x1"} | settings)


def test_a_worker_that_has_grown_is_replaced_without_a_warning(monkeypatch, recwarn):
    monkeypatch.setenv("LOKY_MAX_MEMORY_LEAK_SIZE", "-1e12")
    monkeypatch.setattr(workers, "list_devices", lambda device: [device])

    def slow_pid(_):
        time.sleep(0.6)  # loky looks at a worker's memory once a second.
        return os.getpid()

    with workers.on_this_machine("cpu", 1, 0) as pool:
        assert len(set(pool.executor.map(slow_pid, range(5)))) > 1
    assert not recwarn.list
