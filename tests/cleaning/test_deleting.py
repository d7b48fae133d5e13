import subprocess
import sys

import numpy as np
import pytest

from core import LayerscopeError, analyse_attention, clean, delete_result, list_results, open_result
from core.inputs.reading.uploads import keep_together, keep_upload
from core.jobs import control, records
from core.store import atomic, checkpoints, processes, results, runs, state_cache
from core.studies.depth.running.scheduling import kept_weights
from tests.release.observing import FIXTURES
from tests.support import homes
from tests.support.commands import command_json
from tests.support.homes import ABLATION, LAYERS, OTHER_LAYERS, SWEEP, contents, released, write

SMALL = {"steps": 2, "width": 8, "window": 4}


def test_a_checkpoint_goes_with_its_result_and_an_upload_with_the_last_that_names_it(home):
    corpus = keep_upload("corpus.txt", (FIXTURES / "inputs" / "corpus.txt").read_bytes())
    first, stages = analyse_attention(corpus, top=6, **SMALL), set()
    second = analyse_attention(corpus, top=7, progress=lambda name, *_: stages.add(name), **SMALL)
    assert "Training" not in stages and len(contents(home / "checkpoints")) == 1
    delete_result(first)
    assert corpus.exists() and not contents(home / "checkpoints")
    size = homes.size(home)
    assert command_json("delete", second.id) == {"id": second.id, "freed": size}
    assert contents(home) == {} and not corpus.parent.exists()


def test_an_input_of_the_users_stays(home):
    mine = write(home / "uploads" / "words.csv")
    released(home, LAYERS, input={"source": str(mine), "in_catalogue": False})
    delete_result(LAYERS)
    assert contents(home) == {"uploads/words.csv": b"mine"}


def test_files_uploaded_together_go_together(home):
    folder = keep_together({"train.de": b"eins", "train.en": b"one"})
    released(home, SWEEP, input={"source": str(folder), "in_catalogue": False, "hash": ""})
    delete_result(SWEEP)
    assert contents(home) == {}


def test_an_upload_with_subfolders_stays_while_a_job_names_it_and_then_goes_whole(home):
    model = home / "uploads" / "0123456789abcdef" / "upload" / "my-model"
    write(model / "1_Pooling" / "config.json")
    for identifier in (LAYERS, OTHER_LAYERS):
        released(home, identifier, model={"name": str(model), "revision": "0"})
    homes.interrupted(home, "attention")
    (job,) = records.list_jobs()
    request = job.request | {"arguments": {"model": str(model)}}
    atomic.write_json(job.folder / records.REQUEST, request)
    delete_result(LAYERS)
    delete_result(OTHER_LAYERS)
    clean()
    assert contents(model) and contents(home / "checkpoints")
    control.dismiss(job)
    clean()
    assert contents(home) == {} and not any((home / "uploads").iterdir())


@pytest.mark.parametrize("owner", ["", f"{SWEEP}."])
def test_a_models_weights_go_with_the_last_sweep_that_has_it_whichever_release_saved_them(
    home, owner
):
    sweep, wider = released(home, SWEEP), "depth-0123456789ab"
    results.write(home / "results", sweep.manifest | {"id": wider}, sweep.read_all())
    key = sweep.manifest["cells"][0]["key"]
    write(home / "checkpoints" / f"{owner}weights-{key}", checkpoints.seal(b"weights"))
    delete_result(SWEEP)
    clean()
    with runs.recording(ABLATION, []):
        assert kept_weights(key) == b"weights"
    delete_result(wider)
    assert contents(home) == {}


def test_hidden_states_go_with_the_result_that_they_were_computed_for(home):
    for identifier, keys in ((LAYERS, "a"), (OTHER_LAYERS, "bc")):
        released(home, identifier)
        with runs.recording(identifier, []):
            for key in keys:
                state_cache.put(key, {"x": np.zeros(10**4)})

    def cached():
        return "".join(key for key in "abc" if state_cache.get(key))

    delete_result(LAYERS)
    assert cached() == "bc"
    assert delete_result(OTHER_LAYERS)["freed"] > 160_000
    assert cached() == ""


def test_deleting_a_sweep_kills_its_job(home):
    homes.interrupted(home, "depth")
    (job,) = records.list_jobs()
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as worker:
        atomic.write_json(job.folder / records.PROCESS, processes.describe(worker.pid))
        assert records.read_job(job.folder).state == "running"
        delete_result(SWEEP)
        assert worker.poll() is not None
    assert contents(home) == {}


def test_a_run_that_is_no_job_stops_when_its_result_is_deleted(home):
    corpus = FIXTURES / "inputs" / "corpus.txt"
    first = analyse_attention(corpus, **SMALL)
    clean()

    def delete_in_training(stage, done, total):
        if (stage, done) == ("Training", 0):
            delete_result(first.id)

    with pytest.raises(LayerscopeError, match="deleted while it was running"):
        analyse_attention(corpus, recompute=True, progress=delete_in_training, **SMALL)
    assert contents(home) == {}


def test_a_damaged_result_can_be_deleted_but_not_a_shipped_or_newer_one(home):
    write(released(home, LAYERS).folder / "manifest.json", b"{")
    delete_result(LAYERS)
    assert contents(home) == {}
    with pytest.raises(LayerscopeError, match="in the gallery"):
        delete_result(open_result(list_results()["id"][0]))
    with pytest.raises(LayerscopeError, match="no result"):
        delete_result(LAYERS)
    write(released(home, LAYERS).folder / "manifest.json", b'{"format": 99}')
    with pytest.raises(LayerscopeError, match="Update Layerscope"):
        delete_result(LAYERS)
