import hashlib
import io
import json
import zipfile

import numpy as np
import pytest

from core import LayerscopeError, export_result, import_result, list_results, open_result
from core.store import archives, results
from tests.support.commands import run_command
from tests.support.helpers import result_id

NEW_ID = "layers-0123456789ab"


@pytest.fixture
def members():
    """A sound result's files, under an id that is not here yet."""
    stored = results.find(result_id("bert-base-cased on starter"))
    files = {name: stored.read(name) for name in stored.manifest["files"]}
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    return files | {"manifest.json": stored.manifest | {"id": NEW_ID, "files": checksums}}


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return path


def replace_file(members, name, content):
    members[name] = content
    members["manifest.json"]["files"][name] = hashlib.sha256(content).hexdigest()


def test_a_result_travels_whole_and_never_replaces_ones_own(members, tmp_path, monkeypatch):
    first = import_result(zipped(tmp_path / "in.zip", members | {"extra.py": b"raise SystemExit"}))
    assert not (first.stored.folder / "extra.py").exists()
    (archive,) = export_result(NEW_ID, tmp_path / "out", as_zip=True)
    results.rename(first.stored, "Mine")
    assert import_result(archive).title == "Mine"
    monkeypatch.setenv("LAYERSCOPE_HOME", str(tmp_path / "another"))
    assert json.loads(run_command("import", archive, "--json").stdout)["id"] == NEW_ID
    assert open_result(NEW_ID).to_json() == first.to_json()


class Bomb:
    def __reduce__(self):
        return pytest.fail, ("a pickle was loaded",)


def pickled(members):
    np.savez(buffer := io.BytesIO(), ranks=np.array([Bomb()]))
    replace_file(members, "ranks.npz", buffer.getvalue())


def manifest(**changes):
    return lambda members: members["manifest.json"].update(changes)


@pytest.mark.parametrize(
    ("spoil", "phrase"),
    [
        (lambda m: m.update({"../escape.npz": b""}), "points outside"),
        (lambda m: m.update({"/escape.npz": b""}), "points outside"),
        (lambda m: m.update({"..\\escape.npz": b""}), "points outside"),
        (lambda m: m.pop("manifest.json"), "must hold one manifest.json"),
        (lambda m: m.pop("ranks.npz"), "ranks.npz is missing"),
        (lambda m: m.update({"ranks.npz": m["ranks.npz"][:-1]}), "checksum"),
        (lambda m: m["manifest.json"].pop("layers"), "do not make a result"),
        (lambda m: replace_file(m, "ranks.npz", m["similarity.npz"]), "do not make a result"),
        (lambda m: replace_file(m, "words.parquet", b"text"), "not a complete zip"),
        (pickled, "not a complete zip"),
        (manifest(id="../../escape"), "no valid id"),
        (manifest(files={"../escape.npz": ""}), "invalid name"),
        (manifest(study="other"), "do not make a result"),
        (manifest(settings={"colour": "red"}), "do not make a result"),
        (manifest(format=results.FORMAT + 1), "Update Layerscope"),
    ],
)
def test_a_spoilt_zip_is_refused_and_leaves_nothing(members, spoil, phrase, tmp_path):
    spoil(members)
    with pytest.raises(LayerscopeError, match=phrase):
        import_result(zipped(tmp_path / "in.zip", members))
    assert [path.name for path in tmp_path.rglob("*")] == ["in.zip"]


def test_size_and_a_read_only_copy_stop_an_import(members, tmp_path, monkeypatch):
    archive = zipped(tmp_path / "in.zip", members)
    monkeypatch.setattr(archives, "MAX_BYTES", 1000)
    with pytest.raises(LayerscopeError, match="unpacks to more than"):
        import_result(archive)
    monkeypatch.setenv("LAYERSCOPE_READ_ONLY", "1")
    with pytest.raises(LayerscopeError, match="read-only"):
        import_result(archive)
    assert NEW_ID not in list_results()["id"].tolist()
