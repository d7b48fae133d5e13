"""After each fault, finished results stay whole, the cause is named, and a second run completes."""

import errno
import json
import os
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from core import LayerscopeError, analyse_attention, analyse_layers, list_results
from core.environment import ROOT
from core.jobs import control, records, worker
from core.store import atomic, results
from tests.support.helpers import run_cli, wait_for
from tests.support.hub import stand_in_hub

MANIFEST = {"study": "layers", "title": "A test", "created": "2030-01-01", "input": {}}


@pytest.fixture
def finished(tiny, table):
    """A result from before the fault, which must be the same after it."""
    result = analyse_layers(table, tiny("bert"), seed=1)
    files = {file.name: file.read_bytes() for file in result.stored.folder.iterdir()}
    yield result
    assert {file.name: file.read_bytes() for file in result.stored.folder.iterdir()} == files


def killed_at(moment, action):
    """Run `action` in a child that is killed just before its nth change to the disk."""
    if (child := os.fork()) == 0:
        moments = count()

        def watch(event, _):
            changes = ("os.rename", "os.remove", "os.rmdir", "os.mkdir", "open")
            if event in changes and next(moments) == moment:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            sys.addaudithook(watch)
            action()
        finally:
            os._exit(0)
    return os.waitpid(child, 0)[1] != 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_kill_at_any_moment_of_a_save_leaves_the_old_result_or_the_new(home, monkeypatch):
    identifier = results.result_id("layers", "a test")

    def save(value):
        results.save(MANIFEST | {"id": identifier}, {"a.npz": {"x": np.array([value])}})

    seen = []
    for moment in count():
        save(1.0)
        was_killed = killed_at(moment, lambda: save(2.0))
        seen.append(results.find_intact(identifier).arrays("a.npz")["x"].item())
        assert identifier in list_results()["id"].tolist() and not results.scan()[1]
        if not was_killed:
            break
    assert seen == sorted(seen) and seen.count(1.0) > 5 and seen.count(2.0) > 1
    monkeypatch.setattr(atomic, "_ABANDONED_AFTER_SECONDS", -1)
    save(3.0)
    assert [path.name for path in (home / "results").iterdir() if path.is_dir()] == [identifier]


def test_a_job_killed_in_training_resumes_to_the_same_numbers(tmp_path, home, monkeypatch):
    words = np.random.default_rng(0).choice(list("abcdefgh"), 3000)
    (corpus := tmp_path / "text.txt").write_text(" ".join(words))
    arguments = {"corpus": str(corpus), "steps": 300, "width": 8, "window": 4}
    (tmp_path / "sitecustomize.py").write_text(
        "import core.studies.attention.training as t; t.SECONDS_BETWEEN_SAVES = 0"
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
    request = {"study": "layers", "arguments": {"words": str(table), "model": str(tiny("bert"))}}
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


def test_a_damaged_memo_is_named_and_changes_no_number(finished, tiny, table, home, caplog):
    before = analyse_layers(table, tiny("bert")).to_json()
    (home / "memo" / "cache.db").write_bytes(b"not a database" * 500)
    assert analyse_layers(table, tiny("bert"), recompute=True).to_json() == before
    assert "is damaged" in caplog.text


@pytest.mark.parametrize("name", ["ranks.npz", "manifest.json"])
def test_a_truncated_result_is_named_and_computed_again(finished, tiny, table, name, caplog):
    first = analyse_layers(table, tiny("bert"))
    before, path = first.to_json(), first.stored.folder / name
    path.write_bytes(path.read_bytes()[:100])
    assert analyse_layers(table, tiny("bert")).to_json() == before
    assert name in caplog.text and results.find_intact(first.id)


def test_a_result_of_a_newer_format_stays_and_the_run_is_stored_beside_it(tiny, table):
    first = analyse_layers(table, tiny("bert"))
    newer = json.dumps(first.stored.manifest | {"format": results.FORMAT + 1})
    (first.stored.folder / "manifest.json").write_text(newer)
    again = analyse_layers(table, tiny("bert"))
    assert again.id != first.id and again.to_json()["rv"] == first.to_json()["rv"]
    assert (first.stored.folder / "manifest.json").read_text() == newer
    listed = run_cli("list")
    assert "Update Layerscope" in listed.stderr and again.id in listed.stdout


def test_two_runs_at_once_of_the_same_analysis_agree(finished, tiny, table):
    command = [sys.executable, "-m", "core", "layers", table, "--model", tiny("gpt2"), "--json"]
    runs = [subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) for _ in range(2)]
    one, other = (json.loads(run.communicate()[0]) for run in runs)
    assert one == other and results.find_intact(one["id"])


def test_a_model_whose_download_is_cut_off_is_named_and_arrives_next_time(
    finished, tiny, table, tmp_path
):
    with stand_in_hub(tiny("gpt2")) as hub:
        variables = {"HF_ENDPOINT": hub.address, "HF_HOME": str(tmp_path / "hub")}
        variables |= {"HF_HUB_CACHE": str(tmp_path / "hub"), "NO_PROXY": "127.0.0.1"}
        hub.is_cut = True
        cut = run_cli("layers", table, "--model", "some/model", **variables)
        assert cut.returncode == 2 and "cut off" in cut.stderr and "Traceback" not in cut.stderr
        hub.is_cut = False
        assert run_cli("layers", table, "--model", "some/model", **variables).returncode == 0


def test_a_damaged_copy_of_a_gallery_result_is_not_taken_for_whole(home):
    shipped = results.scan()[0][0]
    files = {name: shipped.read(name) for name in shipped.manifest["files"]}
    own = results.write(home / "results", shipped.manifest, files)
    (own.folder / next(iter(files))).unlink()
    assert results.find_intact(shipped.id) is None
    with pytest.raises(LayerscopeError, match="is missing"):
        results.find(shipped.id).read(next(iter(files)))
