"""Which copy of a result is kept, and what becomes of the user's files beside it."""

import errno
import os
import shutil
from types import SimpleNamespace

import pytest

from core import (
    LayerscopeError,
    analyse_attention,
    analyse_layers,
    environment,
    import_result,
    open_result,
)
from core.jobs import control
from core.store import archives, atomic, results
from tests.release.observing import FIXTURES
from tests.support.homes import LAYERS, SWEEP, contents, interrupted, released, write


@pytest.fixture
def partial(home):
    interrupted(home, "depth")
    return results.find(SWEEP)


def test_a_finished_sweep_is_imported_over_a_partial_copy_and_not_the_reverse(partial, tmp_path):
    finished = write(tmp_path / "finished.zip", archives.pack(released(tmp_path, SWEEP)))
    unfinished = write(tmp_path / "unfinished.zip", archives.pack(partial))
    files = {name: partial.read(name) for name in partial.manifest["files"]}
    results.rename(partial, "Mine")
    assert partial.pending == 3
    assert (import_result(finished).pending, open_result(SWEEP).title) == (0, "Mine")
    assert import_result(unfinished).pending == 0
    assert results.save(partial.manifest, files).pending == 0  # As its job would.


def test_the_gallerys_scores_are_shown_until_ones_own_copy_is_finished(
    partial, home, tmp_path, monkeypatch
):
    monkeypatch.setattr(environment, "GALLERY", released(tmp_path, SWEEP).folder.parent)
    assert open_result(SWEEP).cells()["bleu"].notna().all()
    assert results.find_intact(SWEEP).in_gallery and results.own_copy(SWEEP).pending
    results.delete(SWEEP)
    released(home, SWEEP)
    assert not results.find(SWEEP).in_gallery


def test_a_users_files_in_a_results_folder_outlast_a_new_copy_and_deleting(home):
    stored = released(home, LAYERS)
    mine = {"notes.txt": b"mine", "mine.npz": b"mine", "figures/a.png": b"mine"}
    for name in mine:
        write(stored.folder / name)
    results.save(stored.manifest, {"words.parquet": stored.read("words.parquet")})
    assert set(contents(stored.folder)) == {*mine, "words.parquet", "manifest.json"}
    results.delete(LAYERS)
    assert contents(stored.folder) == mine
    assert results.scan()[1] == [] and results.find_intact(LAYERS) is None


def test_a_write_clears_only_layerscopes_drafts(tmp_path):
    mine = write(tmp_path / ".thesis.20240101.draft")
    os.utime(mine, (0, 0))
    atomic.write_bytes(tmp_path / "new", b"")
    assert mine.exists()


def fail_with(code):
    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    return fail


@pytest.mark.parametrize(
    ("target", "fault"),
    [
        ("pathlib.Path.mkdir", fail_with(errno.EACCES)),
        ("tempfile.TemporaryFile", fail_with(errno.EROFS)),
        ("shutil.disk_usage", lambda _: SimpleNamespace(free=2**20)),
    ],
)
def test_a_read_only_or_full_home_is_refused_before_the_work(home, monkeypatch, target, fault):
    monkeypatch.setattr(target, fault)
    stages, corpus = [], str(FIXTURES / "inputs" / "corpus.txt")
    with pytest.raises(LayerscopeError) as refusal:
        analyse_attention(corpus, progress=lambda stage, *_: stages.append(stage))
    assert str(home) in str(refusal.value) and stages == ["Reading the corpus"]
    with pytest.raises(LayerscopeError, match="LAYERSCOPE_HOME"):
        control.start("attention", "A job", {"corpus": corpus})


def test_training_is_refused_if_its_checkpoint_would_not_fit(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10 * 2**20))
    with pytest.raises(LayerscopeError, match=r"checkpoints has 10\.0 MB free"):
        analyse_attention(FIXTURES / "inputs" / "corpus.txt", window=4)


def test_word_vectors_that_would_not_fit_on_disk_are_refused(monkeypatch, table, tiny):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=8 * 2**20 + 1))
    stages = []
    with pytest.raises(LayerscopeError, match="Make room"):
        analyse_layers(table, tiny("bert"), progress=lambda stage, *_: stages.append(stage))
    assert stages and not any("Measuring" in stage for stage in stages)


def test_a_disk_that_fills_later_names_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", fail_with(errno.ENOSPC))
    with pytest.raises(OSError, match="wanted"):
        atomic.write_bytes(tmp_path / "wanted", b"")
