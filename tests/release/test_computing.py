"""The same inputs give the release's ids and numbers, and its interrupted jobs finish."""

import tarfile
import time

import pytest

import core
from core.jobs import control, records
from tests.release.observing import FIXTURES, command_json, plain
from tests.release.recorded import (
    CASES,
    FLOAT32,
    ROUNDING,
    TRAINING,
    assert_computed_again,
    assert_same,
)

TOLERANCES = {
    "layers": FLOAT32,
    "layers-options": FLOAT32,
    "comparison": FLOAT32,
    "comparison-options": FLOAT32,
    "pretrained": FLOAT32,
    "attention": TRAINING,
    "attention-defaults": TRAINING,
    "attention-options": TRAINING,
    "counted": TRAINING,
    "counted-options": TRAINING,
}


def call_and_run(name):
    """Call a case's Python function, and check that its command gives the same result."""
    case, stages = CASES[name], []
    function = getattr(core, case["function"])
    result = function(**case["arguments"], progress=lambda stage, done, total: stages.append(stage))
    assert command_json(*case["command"]) == plain(result.to_json())
    return result, stages


@pytest.mark.parametrize("name", TOLERANCES)
def test_the_same_inputs_give_the_same_result(name):
    result, stages = call_and_run(name)
    assert stages
    assert_computed_again(result, name, TOLERANCES[name])


@pytest.mark.parametrize("name", ["depth", "depth-options", "inside"])
def test_a_stored_result_is_not_computed_again(name, stored_results, home):
    manifest = home / "results" / CASES[name]["id"] / "manifest.json"
    before = manifest.read_bytes()
    assert_same(call_and_run(name)[0].to_json(), CASES[name]["json"], ROUNDING)
    assert manifest.read_bytes() == before


def test_a_stored_layers_result_gains_the_newer_measures_from_its_vectors(stored_results):
    result, stages = call_and_run("layers")
    assert "Measuring the layers: neighbours" in stages and "Running the model" not in stages
    assert len(result.to_json()["neighbours"]) == len(result.layers)
    assert_computed_again(result, "layers", ROUNDING)


@pytest.fixture
def interrupted_job(request, home, tmp_path, monkeypatch):
    """Restore the home that a killed job left behind, and give the job."""
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # Each worker takes seconds to start.
    with tarfile.open(FIXTURES / "jobs.tar.xz") as archive:
        archive.extractall(tmp_path / "jobs", filter="data")
    (tmp_path / "jobs" / request.param).rename(home)
    (job,) = records.list_jobs(request.param)
    assert job.state == "interrupted"
    yield job
    control.cancel(job)


def resume(job):
    """Resume a job and wait for its result. The deadline only keeps a broken test from hanging."""
    resumed, deadline = control.resume(job), time.monotonic() + 600
    assert resumed.id == job.id
    while (job := records.read_job(resumed.folder)).state == "running":
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert job.state == "done", job.log()
    return core.open_result(job.result_id)


@pytest.mark.parametrize("interrupted_job", ["attention"], indirect=True)
def test_an_interrupted_training_finishes(interrupted_job):
    assert_computed_again(resume(interrupted_job), "attention", TRAINING)


@pytest.mark.parametrize("interrupted_job", ["depth"], indirect=True)
def test_an_interrupted_sweep_finishes_and_its_models_can_be_ablated(interrupted_job):
    """The job had finished its first model, begun its second, and not reached the other two."""
    before = core.open_result(CASES["depth"]["id"]).cells()
    assert before["status"].tolist().count("pending") == 3
    result = resume(interrupted_job)
    assert_computed_again(result, "depth", TRAINING)
    assert result.cells().loc[0, "training_seconds"] == before.loc[0, "training_seconds"]
    # The first model's weights are those that the release wrote.
    assert_computed_again(call_and_run("inside-first-model")[0], "inside-first-model", FLOAT32)
    assert_computed_again(call_and_run("inside")[0], "inside", TRAINING)
