import shutil

import pytest

from tests.release.observing import FIXTURES


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home. Tests run in the fixtures' folder, to which their paths are relative."""
    monkeypatch.setenv("LAYERSCOPE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LAYERSCOPE_MIRROR", str(tmp_path / "no-mirror"))
    monkeypatch.delenv("LAYERSCOPE_READ_ONLY", raising=False)
    monkeypatch.chdir(FIXTURES)
    return tmp_path / "home"


@pytest.fixture
def stored_results(home):
    """Put the release's results in the home."""
    shutil.copytree(FIXTURES / "results", home / "results")
