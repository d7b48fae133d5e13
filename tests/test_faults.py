"""After each fault, finished results stay whole, the cause is named, and a second run completes."""

import errno
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from core import analyse_attention, analyse_layers
from core.environment import ROOT
from core.jobs import control, records, worker
from core.store import results
from tests.support.commands import run_command
from tests.support.helpers import run_python, wait_for, write_table

pytestmark = [pytest.mark.processes, pytest.mark.usefixtures("quick_kmeans")]


@pytest.fixture
def finished(sample):
    """A result from before the fault, which must be the same after it."""
    folder = sample("layers").stored.folder
    files = {file.name: file.read_bytes() for file in folder.iterdir()}
    yield
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == files


def test_a_job_killed_in_training_resumes_to_the_same_numbers(tmp_path, home, monkeypatch):
    words = np.random.default_rng(0).choice(list("abcdefgh"), 3000)
    (corpus := tmp_path / "text.txt").write_text(" ".join(words))
    arguments = {"corpus": str(corpus), "steps": 100, "width": 8, "window": 4}
    (tmp_path / "sitecustomize.py").write_text(
        "import core.studies.attention.gpt.training as t; t.SECONDS_BETWEEN_SAVES = 0"
    )
    with monkeypatch.context() as often:
        often.setenv("PYTHONPATH", str(tmp_path))
        job = control.start("attention", "A job", arguments)
    wait_for(lambda: list(home.glob("checkpoints/attention-*")))
    records.live_process(job.folder).kill()
    wait_for(lambda: records.read_job(job.folder).state == "interrupted")
    resumed = analyse_attention(**arguments)
    monkeypatch.setenv("LAYERSCOPE_HOME", str(tmp_path / "unbroken"))
    assert analyse_attention(**arguments).to_json() == resumed.to_json()


def test_a_job_on_a_full_disk_says_so_and_completes_once_there_is_room(
    finished, tiny, table, home, monkeypatch
):
    (folder := home / "jobs" / "a-job").mkdir(parents=True)
    request = {"study": "layers", "arguments": {"words": str(table), "model": str(tiny("gpt2"))}}
    (folder / records.REQUEST).write_text(json.dumps(request))
    write = Path.write_bytes

    def full_once_reserved(path, content):
        if (folder / "reserve").exists():
            write(path, content[:10])
            raise OSError(errno.ENOSPC, "No space left on device", str(path))
        return write(path, content)

    with monkeypatch.context() as disk:
        disk.setattr(Path, "write_bytes", full_once_reserved)
        worker.work(folder)
    job = records.read_job(folder)
    assert job.state == "failed" and "No space left" in job.message and not results.scan()[1]
    worker.work(folder)
    assert results.find_intact(records.read_job(folder).result_id)


def test_a_damaged_hidden_state_cache_is_named_and_changes_no_number(
    finished, tiny, table, home, caplog
):
    before = analyse_layers(table, tiny("gpt2")).to_json()
    (home / "hidden-states" / "cache.db").write_bytes(b"not a database" * 500)
    assert analyse_layers(table, tiny("gpt2"), recompute=True).to_json() == before
    assert "is damaged" in caplog.text


@pytest.mark.parametrize("name", ["ranks.npz", "manifest.json"])
def test_a_truncated_result_is_named_and_computed_again(finished, tiny, table, name, caplog):
    first = analyse_layers(table, tiny("gpt2"))
    before, path = first.to_json(), first.stored.folder / name
    path.write_bytes(path.read_bytes()[:100])
    assert analyse_layers(table, tiny("gpt2")).to_json() == before
    assert name in caplog.text and results.find_intact(first.id)


def test_a_result_of_a_newer_format_stays_and_the_run_is_stored_beside_it(tiny, table):
    first = analyse_layers(table, tiny("gpt2"))
    newer = json.dumps(first.manifest | {"format": results.FORMAT + 1})
    (first.stored.folder / "manifest.json").write_text(newer)
    again = analyse_layers(table, tiny("gpt2"))
    assert again.id != first.id and again.to_json()["rv"] == first.to_json()["rv"]
    assert (first.stored.folder / "manifest.json").read_text() == newer
    listed = run_command("list")
    assert "Update Layerscope" in listed.stderr and again.id in listed.stdout


def test_two_runs_at_once_of_the_same_analysis_agree(finished, tiny, table, rows):
    write_table(table, rows[:3])
    command = [sys.executable, "-m", "core", "layers", table, "--model", tiny("gpt2"), "--json"]
    runs = [subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) for _ in range(2)]
    one, other = (json.loads(run.communicate()[0]) for run in runs)
    assert one == other and results.find_intact(one["id"])


DOWNLOAD_TWICE = """
import json, os, sys, time
from pathlib import Path
from tests.support.hub import stand_in_hub

time.sleep = lambda seconds: None  # The hub's client waits before each retry.
with stand_in_hub(Path(sys.argv[1])) as hub:
    os.environ["HF_ENDPOINT"] = hub.address
    from tests.support.commands import run_command

    for hub.is_cut in (True, False):
        done = run_command("layers", sys.argv[2], "--model", "some/model")
        print(json.dumps([done.returncode, done.stderr]))
"""


def test_a_model_whose_download_is_cut_off_is_named_and_arrives_next_time(
    finished, tiny, table, rows, tmp_path
):
    """It needs a new process, because the hub's client reads its address when imported."""
    variables = {"HF_HOME": str(tmp_path / "hub"), "HF_HUB_CACHE": str(tmp_path / "hub")}
    arguments = (tiny("gpt2"), write_table(table, rows[:3]))
    done = run_python("-c", DOWNLOAD_TWICE, *arguments, **variables, NO_PROXY="127.0.0.1")
    assert done.returncode == 0, done.stderr
    (cut_code, cut_message), (next_code, _) = map(json.loads, done.stdout.splitlines())
    assert (cut_code, next_code) == (2, 0) and "cut off" in cut_message
