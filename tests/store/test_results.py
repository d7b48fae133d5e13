import errno
import json

import numpy as np
import pandas as pd
import pytest

from core.errors import LayerscopeError
from core.hashing import digest
from core.store import atomic, results

ID = results.result_id("layers", digest("a test"))


MANIFEST = {"id": ID, "study": "layers", "title": "A test", "created": "2030-01-01", "input": {}}


def save(value=1.0):
    table = pd.DataFrame({"word": ["null", "NA"]})
    return results.save(MANIFEST, {"a.npz": {"x": np.array([value])}, "b.parquet": table})


def test_a_result_reads_back_and_is_listed_with_the_gallery():
    save()
    found = results.find_intact(ID)
    assert found.arrays("a.npz")["x"].tolist() == [1.0]
    assert found.table("b.parquet")["word"].tolist() == ["null", "NA"]
    listed = results.list_results()
    assert listed.iloc[0].tolist() == [ID, "layers", "A test"]
    assert "bert-base-cased on wordnet4" in listed["title"].tolist()


def test_a_truncated_file_is_named_and_needs_computing_again():
    stored = save()
    path = stored.folder / "a.npz"
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(LayerscopeError, match=r"a\.npz does not match"):
        stored.arrays("a.npz")
    assert results.find_intact(ID) is None
    assert save(2.0).arrays("a.npz")["x"].tolist() == [2.0]


@pytest.mark.parametrize("content", ["", "[]", '{"format": 1}'])
def test_a_damaged_manifest_hides_no_other_result(content):
    (save().folder / "manifest.json").write_text(content)
    found, problems = results.scan()
    assert found and ID not in [result.id for result in found]
    assert len(problems) == 1 and ID in problems[0]


def test_a_newer_format_is_neither_read_nor_replaced():
    path = save().folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": results.FORMAT + 1}))
    with pytest.raises(LayerscopeError, match="Update Layerscope"):
        results.find_intact(ID)


def test_a_full_disk_leaves_the_old_result_whole(monkeypatch):
    stored = save()

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(atomic, "write_json", full)
    with pytest.raises(OSError, match="No space"):
        save(2.0)
    assert results.find_intact(ID).arrays("a.npz")["x"].tolist() == [1.0]
    assert [path for path in stored.folder.parent.iterdir() if path.is_dir()] == [stored.folder]


def test_a_read_only_copy_writes_nothing(monkeypatch, home):
    monkeypatch.setenv("LAYERSCOPE_READ_ONLY", "1")
    with pytest.raises(LayerscopeError, match="read-only"):
        save()
    assert not results.list_results().empty
    assert not home.exists()


def test_a_name_outlasts_a_new_copy_and_deleting_leaves_nothing():
    results.rename(save(), "  My\nname ")
    assert save(2.0).title == "My name"
    results.rename(results.find(ID), "")
    stored = results.find(ID)
    assert stored.title == "A test"
    results.delete(stored.id)
    assert not any(path.is_dir() for path in stored.folder.parent.iterdir())


def test_a_damaged_copy_of_a_gallery_result_is_not_taken_for_whole(home):
    shipped = results.scan()[0][0]
    files = {name: shipped.read(name) for name in shipped.manifest["files"]}
    own = results.write(home / "results", shipped.manifest, files)
    (own.folder / next(iter(files))).unlink()
    assert results.find_intact(shipped.id) is None
    with pytest.raises(LayerscopeError, match="is missing"):
        results.find(shipped.id).read(next(iter(files)))
