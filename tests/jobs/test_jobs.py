import json
import subprocess
import sys

import psutil
import pytest

from core import LayerscopeError, analyse_layers
from core.jobs import control, records, worker
from core.store import processes
from tests.support.helpers import wait_for


@pytest.fixture
def start(tiny, table):
    def start(**changes):
        arguments = {"words": str(table), "model": str(tiny("bert"))} | changes
        return control.start("layers", "A job", arguments)

    yield start
    for job in records.list_jobs():
        control.cancel(job)


def ended(job):
    wait_for(lambda: records.read_job(job.folder).state != "running")
    return records.read_job(job.folder)


def test_a_job_survives_cancel_and_kill_and_gives_the_functions_result(
    start, tiny, table, quick_kmeans
):
    analyse_layers(table, tiny("bert"), seed=1)  # With the states cached, the job needs no torch.
    job = start()
    process = records.live_process(job.folder)
    assert start().id == job.id and records.live_process(job.folder) == process
    assert [found.state for found in records.list_jobs()] == ["running"]

    control.cancel(job)
    assert records.read_job(job.folder).state == "cancelled"
    assert not process.is_running()

    control.resume(job)
    records.live_process(job.folder).kill()
    assert ended(job).state == "interrupted"

    done = ended(control.resume(job))
    assert done.state == "done" and "Clustering each layer" in done.log()
    assert done.result_id == analyse_layers(table, tiny("bert")).id
    control.dismiss(done)
    assert records.list_jobs() == []


def test_bad_input_fails_the_job_with_its_message(start):
    job = ended(start(pooling="max"))
    assert job.state == "failed" and "mean, first, last" in job.message


def test_a_process_that_reuses_the_id_is_left_alone(start):
    job = start()
    control.cancel(job)
    (job.folder / records.OUTCOME).unlink()
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        mark = processes.start_time(psutil.Process(other.pid)) - 60
        (job.folder / records.PROCESS).write_text(json.dumps({"pid": other.pid, "mark": mark}))
        assert records.read_job(job.folder).state == "interrupted"
        control.cancel(job)
        assert other.poll() is None
        other.communicate(b"\n")


def test_time_left_follows_the_pace_since_resuming(tmp_path, monkeypatch):
    report = worker.ProgressFile(tmp_path)
    for now, done in ((100.0, 50), (110.0, 60)):
        monkeypatch.setattr(worker.time, "time", lambda now=now: now)
        report("Working", done, 100)
    job = records.read_job(tmp_path)
    assert (job.stage, job.fraction, job.seconds_left) == ("Working", 0.6, 40)


def test_a_read_only_copy_starts_no_job(start, monkeypatch, home):
    monkeypatch.setenv("LAYERSCOPE_READ_ONLY", "1")
    with pytest.raises(LayerscopeError, match="read-only"):
        start()
    assert not home.exists()
