"""Cancel saves a checkpoint, and Resume goes on from it to the same numbers."""

import os
import threading

import pytest

import core
from core.jobs import control, records, worker
from core.progress import Cancelled
from core.store import atomic, checkpoints, processes
from core.studies.depth.running import training
from tests.release.observing import FIXTURES
from tests.support.helpers import wait_for

CORPUS = str(FIXTURES / "inputs" / "corpus.txt")


def steps_of_training(function, **arguments):
    steps = []

    def note(stage, done, total):
        if stage == "Training":
            steps.append(done)

    return function(**arguments, progress=note), steps


def test_cancel_at_step_38_of_60_resumes_there(home, tmp_path, monkeypatch):
    """The worker runs here, and Cancel is pressed from a thread when it reports step 37."""
    arguments = {"corpus": CORPUS, "steps": 60, "width": 8, "window": 4}
    monkeypatch.setattr(control, "_stop", lambda folder: None)
    monkeypatch.setattr(
        control,
        "_launch",
        lambda folder: atomic.write_json(folder / records.PROCESS, processes.describe(os.getpid())),
    )
    job, report = control.start("attention", "A job", arguments), worker.ProgressFile.__call__
    cancelling = threading.Thread(target=control.cancel, args=[job])

    def report_and_cancel(self, stage, done, total):
        report(self, stage, done, total)
        if (stage, done) == ("Training", 37):
            cancelling.start()
            wait_for((job.folder / records.STOP).exists)

    monkeypatch.setattr(worker.ProgressFile, "__call__", report_and_cancel)
    worker.work(job.folder)
    cancelling.join()
    job = records.read_job(job.folder)
    assert job.state == "cancelled" and "step 38 of 60" in job.message
    core.clean()
    assert not (control.resume(job).folder / records.STOP).exists()
    resumed, steps = steps_of_training(core.analyse_attention, **arguments)
    assert steps == list(range(38, 60))
    monkeypatch.setenv("LAYERSCOPE_HOME", str(tmp_path / "unbroken"))
    assert core.analyse_attention(**arguments).to_json() == resumed.to_json()


def test_counted_attention_resumes_within_its_third_model():
    arguments = {"corpus": CORPUS, "steps": 2, "width": 8, "window": 4}

    def cancel(stage, done, total):
        if (stage, done) == ("Training", 5):
            raise Cancelled

    with pytest.raises(Cancelled):
        core.try_counted_attention(**arguments, progress=cancel)
    assert steps_of_training(core.try_counted_attention, **arguments)[1] == list(range(5, 36))


def test_a_sweep_saves_the_model_in_training_before_its_segment_ends(monkeypatch, no_workers):
    steps, learning_rate = [], training.learning_rate

    def count(recipe, step, total):
        steps.append(step)
        return learning_rate(recipe, step, total)

    monkeypatch.setattr(training, "learning_rate", count)

    def cancel(stage, done, total):
        if stage == "Training the models":
            raise Cancelled

    for _ in range(2):
        with pytest.raises(Cancelled, match="saved at the step reached"):
            core.run_sweep(
                FIXTURES / "inputs" / "numbers",
                "de",
                "en",
                cells="1x1",
                steps=10**5,
                progress=cancel,
            )
    assert len(steps) >= 2 and steps == list(range(1, len(steps) + 1))
    assert [file.suffix[:4] for file in checkpoints.list_files()] == [".leg"]
