import shutil

import pytest

from tests.release.observing import FIXTURES


@pytest.fixture
def restore(home, tmp_path, monkeypatch):
    """A function that puts a release's results in the home.

    The test runs in a copy of the fixtures' folder, to which their paths are relative.
    """
    monkeypatch.chdir(shutil.copytree(FIXTURES, tmp_path / "fixtures"))
    return lambda release: shutil.copytree(FIXTURES / release / "results", home / "results")
