import numpy as np
import pytest

from core import LayerscopeError, clean
from core.inputs.catalogue import builds
from core.inputs.catalogue.entries import entries
from core.inputs.reading.uploads import keep_upload
from core.jobs import control, records
from core.store import checkpoints, runs, state_cache
from tests.support import homes
from tests.support.commands import command_json
from tests.support.homes import LAYERS, SWEEP, contents, released, write

ORPHAN = f"attention-{'0' * 24}"


def litter(home):
    """Leave one of each thing that nothing needs."""
    checkpoints.save(ORPHAN, b"weights")
    state_cache.put("a", {"x": np.zeros(9)})
    keep_upload("old.csv", b"old")
    write(home / "results" / f".{LAYERS}.0123abcd.999999999.layerscope-draft" / "ranks.npz")
    write(home / "checkpoints" / f".{ORPHAN}.0123abcd.999999999.layerscope-draft")


def test_clean_frees_what_it_showed_and_keeps_results_and_the_users_files(home):
    upload = keep_upload("words.csv", b"word,context")
    released(home, LAYERS, input={"source": str(upload), "in_catalogue": False})
    for folder in (
        "results",
        "uploads",
        "checkpoints",
        "hidden-states",
        "jobs",
        "runs",
        "downloads",
    ):
        for name in ("notes.txt", "2024/notes.txt", ".thesis.20240101.draft"):
            write(home / folder / name)
    write(home / "uploads" / "0123456789abcdef" / "notes.txt")
    kept, size = contents(home), homes.size(home)
    litter(home)
    before = contents(home)
    shown = command_json("clean", "--dry-run")
    assert contents(home) == before and shown["freed"] == homes.size(home) - size
    freed = [row["kind"] for row in shown["kinds"] if row["freed"]]
    assert freed == ["checkpoints", "cache", "uploads", "drafts"]
    assert "starts again" in shown["notes"][0]
    assert command_json("clean", "--downloads") == shown and contents(home) == kept
    assert clean()["freed"] == 0


def test_the_catalogues_data_goes_only_on_request(home):
    entry = entries()["shakespeare"]
    write(builds.path_of(entry))
    write(home / "downloads" / entry.sources[0].path)
    assert clean()["freed"] == 0
    assert clean(downloads=True)["freed"] == 8 and contents(home) == {}


def test_an_interrupted_job_keeps_its_checkpoint_until_it_is_dismissed(home):
    homes.interrupted(home, "attention")
    before = contents(home)
    assert "resumable jobs" in clean()["notes"][0] and contents(home) == before
    control.dismiss(records.list_jobs()[0])
    clean()
    assert contents(home) == {}


def test_a_stopped_job_keeps_only_what_it_used(home):
    homes.interrupted(home, "attention")
    (used,) = checkpoints.list_files()
    litter(home)
    clean()
    assert checkpoints.list_files() == [used] and not state_cache.list_files()


def test_a_sweep_keeps_its_checkpoints_without_a_job(home):
    homes.interrupted(home, "depth")
    control.dismiss(records.list_jobs()[0])
    before = contents(home)
    clean()
    assert contents(home) == before and len(checkpoints.list_files()) == 3


@pytest.mark.parametrize(("running", "is_cache_kept"), [(LAYERS, True), (SWEEP, False)])
def test_a_running_command_keeps_its_input_and_its_work(home, running, is_cache_kept):
    litter(home)
    with runs.recording(running, [str(upload := keep_upload("old.csv", b"old"))]):
        checkpoints.save(own := f"leg-{'2' * 24}", b"state")
        clean()
        assert upload.exists() and checkpoints.load(own) and not checkpoints.load(ORPHAN)
        assert state_cache.has("a") == is_cache_kept
    clean()
    assert not upload.exists() and not checkpoints.list_files()


def test_a_read_only_copy_frees_nothing(home, monkeypatch):
    litter(home)
    monkeypatch.setenv("LAYERSCOPE_READ_ONLY", "1")
    with pytest.raises(LayerscopeError, match="read-only"):
        clean()
    assert clean(dry_run=True)["freed"]
