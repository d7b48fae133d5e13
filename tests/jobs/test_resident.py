import pytest

import core
from core import LayerscopeError
from core.jobs.resident import Resident
from core.progress import Cancelled, silent
from core.studies.trace.result import TraceResult
from core.studies.trace.settings import TraceSettings

pytestmark = pytest.mark.processes


def test_one_worker_answers_in_turn_stores_nothing_and_ends_when_idle(tiny):
    def run(text, progress=silent):
        return TraceResult(worker.run("trace", TraceSettings(text, tiny("gpt2")), progress))

    def leave(*_):
        raise Cancelled

    def kill(*_):
        worker.process.kill()

    worker = Resident(idle_seconds=3)
    with pytest.raises(Cancelled):
        run("Left before its answer", leave)
    process, found = worker.process, run("The red fox")
    with pytest.raises(LayerscopeError, match="a trace takes"):
        run("fox " * 99)
    assert worker.process is process and found.id not in core.list_results()["id"].tolist()
    assert (
        found.to_json()["tokens"]
        == core.trace_sentence("The red fox", tiny("gpt2")).to_json()["tokens"]
    )
    assert process.wait(60) == 0
    with pytest.raises(LayerscopeError, match="ended early"):
        run("A new worker starts, and dies", kill)
