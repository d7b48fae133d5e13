from pathlib import Path

import diskcache
import numpy as np

from core.store import state_cache

LARGE = {"x": np.arange(100_000)}


def test_an_entry_reads_back():
    assert state_cache.get("key") is None
    state_cache.put("key", LARGE)
    np.testing.assert_array_equal(state_cache.get("key")["x"], LARGE["x"])


def test_a_truncated_entry_is_a_miss(home):
    state_cache.put("key", LARGE)
    (path,) = home.rglob("*.val")
    path.write_bytes(path.read_bytes()[:-100])
    assert state_cache.get("key") is None


def test_a_damaged_database_is_replaced(home):
    state_cache.put("key", LARGE)
    (home / "hidden-states" / "cache.db").write_bytes(b"not a database" * 500)
    assert state_cache.get("key") is None
    state_cache.put("key", LARGE)
    assert state_cache.get("key") is not None


class LeavesATrace:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_pickle_is_never_loaded(home, tmp_path):
    with diskcache.Cache(home / "hidden-states") as cache:
        cache["key"] = LeavesATrace(tmp_path / "trace")
    assert state_cache.get("key") is None
    assert not (tmp_path / "trace").exists()
