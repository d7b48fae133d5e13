import pytest

from core.studies.depth import recipes
from tests.support.parallel import TINY, write_numbers


@pytest.fixture
def numbers(tmp_path, monkeypatch):
    """A folder of parallel text, and the preset "tiny" to go with it."""
    monkeypatch.setitem(recipes.PRESETS, "tiny", TINY)
    return write_numbers(tmp_path / "numbers")
