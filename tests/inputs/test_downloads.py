import hashlib

import pytest

from core.errors import LayerscopeError
from core.inputs.catalogue.downloads import SourceFile, fetch

CONTENT = b"public data"


@pytest.fixture
def served(file_server, monkeypatch):
    monkeypatch.delenv("LAYERSCOPE_MIRROR")
    folder, address = file_server
    checksum = f"sha256:{hashlib.sha256(CONTENT).hexdigest()}"
    return folder / "data.txt", SourceFile("set/data.txt", f"{address}/data.txt", (checksum,))


def test_a_file_is_downloaded_once(served):
    original, source = served
    original.write_bytes(CONTENT)
    assert fetch(source).read_bytes() == CONTENT
    original.unlink()
    assert fetch(source).read_bytes() == CONTENT


def test_a_missing_or_cut_download_says_so_and_a_retry_completes(served, home):
    original, source = served
    with pytest.raises(LayerscopeError, match="status 404"):
        fetch(source)
    original.write_bytes(CONTENT[:4])
    with pytest.raises(LayerscopeError, match="checksum"):
        fetch(source)
    assert not (home / "downloads" / source.path).exists()
    original.write_bytes(CONTENT)
    assert fetch(source).read_bytes() == CONTENT


def test_a_mirror_goes_through_the_same_checksum(served, tmp_path, monkeypatch):
    _, source = served
    monkeypatch.setenv("LAYERSCOPE_MIRROR", str(tmp_path))
    with pytest.raises(LayerscopeError, match="is missing"):
        fetch(source)
    (tmp_path / "set").mkdir()
    (tmp_path / source.path).write_bytes(b"something else")
    with pytest.raises(LayerscopeError, match="checksum"):
        fetch(source)
    (tmp_path / source.path).write_bytes(CONTENT)
    assert fetch(source).samefile(tmp_path / source.path)


def test_a_read_only_copy_downloads_nothing(served, monkeypatch, home):
    original, source = served
    original.write_bytes(CONTENT)
    monkeypatch.setenv("LAYERSCOPE_READ_ONLY", "1")
    with pytest.raises(LayerscopeError, match="read-only"):
        fetch(source)
    assert not home.exists()
