import gc
import pickle
import weakref

import pytest

from core import open_result
from core.studies.result import cached_per_result
from tests.support.helpers import run_python
from tests.support.results import KINDS, repeat

READ_EVERYTHING = """
import sys, core
for identifier in sys.argv[1:]:
    result = core.open_result(identifier)
    assert result.to_json() and result.settings and core.tables(result) and core.charts(result)
print(*sys.modules)
"""


@pytest.mark.parametrize("kind", KINDS)
def test_a_result_pickles_after_it_has_been_read(kind, sample):
    result = sample(kind)
    found = result.to_json()
    assert pickle.loads(pickle.dumps(result)).to_json() == found


@pytest.mark.parametrize("kind", KINDS)
def test_a_results_settings_find_it_again(kind, sample, monkeypatch):
    result = sample(kind)
    monkeypatch.setattr("core.store.results.save", lambda *_: pytest.fail("It was computed again."))
    assert repeat(result).id == result.id


def test_reading_any_kind_of_result_imports_no_model_library(sample):
    done = run_python("-c", READ_EVERYTHING, *(sample(kind).id for kind in KINDS))
    assert done.returncode == 0, done.stderr
    assert {"altair", "torch", "transformers", "streamlit"} & set(done.stdout.split()) == {"altair"}


def test_a_cached_function_runs_once_for_each_open_result_and_keeps_none_alive(sample):
    calls = []

    @cached_per_result
    def doubled(result, number):
        calls.append(number)
        return 2 * number

    result = sample("layers")
    assert [doubled(result, 1), doubled(result, 1), doubled(result, 2)] == [2, 2, 4]
    doubled(open_result(result.id), 1)
    assert calls == [1, 2, 1]
    reference = weakref.ref(result)
    del result
    gc.collect()
    assert reference() is None
