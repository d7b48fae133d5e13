import os
import signal
import sys
from itertools import count

import numpy as np
import pytest

from core import list_results
from core.hashing import digest
from core.store import atomic, results

MANIFEST = {"study": "layers", "title": "A test", "created": "2030-01-01", "input": {}}


def killed_at(moment, action):
    """Run `action` in a child that is killed just before its nth change to the disk."""
    if (child := os.fork()) == 0:
        moments = count()

        def watch(event, _):
            changes = ("os.rename", "os.remove", "os.rmdir", "os.mkdir", "open")
            if event in changes and next(moments) == moment:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            sys.addaudithook(watch)
            action()
        finally:
            os._exit(0)
    return os.waitpid(child, 0)[1] != 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_kill_at_any_moment_of_a_save_leaves_the_old_result_or_the_new(home, monkeypatch):
    identifier = results.result_id("layers", digest("a test"))

    def save(value):
        results.save(MANIFEST | {"id": identifier}, {"a.npz": {"x": np.array([value])}})

    seen = []
    for moment in count():
        save(1.0)
        was_killed = killed_at(moment, lambda: save(2.0))
        seen.append(results.find_intact(identifier).arrays("a.npz")["x"].item())
        assert identifier in list_results()["id"].tolist() and not results.scan()[1]
        if not was_killed:
            break
    assert seen == sorted(seen) and seen.count(1.0) > 5 and seen.count(2.0) > 1
    monkeypatch.setattr(atomic, "_ABANDONED_AFTER_SECONDS", -1)
    save(3.0)
    assert [path.name for path in (home / "results").iterdir() if path.is_dir()] == [identifier]
