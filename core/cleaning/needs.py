"""What each result, job and run needs of the uploads, checkpoints and hidden-state cache."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from .. import environment
from ..errors import LayerscopeError
from ..jobs.records import Job
from ..store import results
from ..store.runs import RunRecord
from ..studies import registry
from ..studies.result import Result

_UPLOAD = re.compile(r"uploads[/\\]+([0-9a-f]{16})")


@dataclass
class Needs:
    """Names of things in use. `more_...` is set where there may be others, of unknown names."""

    uploads: set[str] = field(default_factory=set)
    checkpoints: set[str] = field(default_factory=set)
    states: set[str] = field(default_factory=set)
    more_checkpoints: bool = False
    more_states: bool = False

    def add_runs(self, runs: Iterable[RunRecord]) -> None:
        for run in runs:
            self.add_uploads(run.arguments)
            self.checkpoints |= run.checkpoints
            self.states |= run.states

    def add_unfinished(self, jobs: list[Job], runs: list[RunRecord]) -> None:
        """Add what is needed by the runs in progress, and by the jobs that can be resumed."""
        running = [run for run in runs if run.is_running]
        self.add_runs(running)
        open_ended = [run.result_id.partition("-")[0] for run in running]
        for job in (job for job in jobs if job.state != "done"):
            self.add_runs(run for run in runs if run.job_id == job.id)
            self.add_uploads(job.request["arguments"])
            if job.state == "running":
                open_ended.append(job.request["study"])
        for study in (s for s in registry.STUDIES.values() if s.name in open_ended):
            if study.result.caches_states:
                self.more_states = True
            else:
                self.more_checkpoints = True

    def add_input_of(self, identifier: str) -> None:
        """Add a result's uploads. Its manifest is read as text, so that any format will do."""
        folder = environment.home() / "results" / identifier
        for manifest in folder.parent.glob(f"*{identifier}*/{results.MANIFEST}"):
            with suppress(OSError):
                self.add_uploads(manifest.read_bytes())

    def add_result(self, identifier: str, runs: list[RunRecord]) -> None:
        """Add everything that went into one of the user's results."""
        self.add_runs(run for run in runs if run.result_id == identifier)
        self.add_input_of(identifier)
        if result := open_own(identifier):
            self.checkpoints |= result.needed_checkpoints

    def add_uploads(self, paths: object) -> None:
        self.uploads.update(_UPLOAD.findall(str(paths)))


def own_ids() -> list[str]:
    return results.ids_in(environment.home() / "results")


def open_own(identifier: str) -> Result[Any] | None:
    stored = results.own_copy(identifier)
    try:
        return registry.read(stored) if stored else None
    except LayerscopeError:
        return None
