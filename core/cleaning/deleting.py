"""Deleting a result, with whatever only it was using."""

from typing import Any

from .. import environment
from ..errors import LayerscopeError
from ..jobs import control
from ..jobs.records import Job, list_jobs
from ..store import checkpoints, results, state_cache
from ..store.runs import RunRecord, list_runs
from ..studies.registry import STUDIES
from ..studies.result import Result
from . import files
from .needs import Needs, open_own, own_ids


def delete_result(result: str | Result[Any]) -> dict[str, Any]:
    """Delete one of your results, given it or its id, and stop any run that is computing it.

    Its jobs go too, and so do the checkpoints, uploads and cached hidden states that nothing else
    uses. Your own files are never touched. Returns `id`, and `freed` in bytes.
    """
    environment.require_writable("delete a result")
    identifier = result if isinstance(result, str) else result.id
    _require_own(identifier)
    jobs, runs = jobs_of(identifier), list_runs()
    own_runs = [run for run in runs if run.result_id == identifier]
    used = Needs()
    used.add_result(identifier, runs)
    for job in jobs:
        used.add_uploads(job.request["arguments"])

    records = [run.path for run in own_runs]
    freed = files.size_of([*records, *(file for job in jobs for file in job.files)])
    for job in jobs:
        control.discard(job)
    files.remove(records)  # This stops a run that is not a job.
    freed += files.size_of(files.of_result(identifier))
    results.delete(identifier)
    return {"id": identifier, "freed": freed + _free_unshared(used)}


def _require_own(identifier: str) -> None:
    if identifier not in own_ids():
        shipped = results.find(identifier)
        raise LayerscopeError(f"{shipped.id} is in the gallery, which cannot be changed.")
    try:
        results.read_folder(environment.home() / "results" / identifier)
    except results.NewerFormatError:
        raise
    except LayerscopeError:
        pass  # A damaged result can be deleted.


def jobs_of(identifier: str) -> list[Job]:
    """The jobs that made a result, would make it again if they went on, or work on it."""
    latest: dict[str, RunRecord] = {run.job_id: run for run in list_runs()}
    result = open_own(identifier)

    def is_its(job: Job) -> bool:
        if job.action:
            return job.request["arguments"]["result"] == identifier
        if job.result_id:
            return job.result_id == identifier
        if job.id in latest:
            return latest[job.id].result_id == identifier
        if result is None or job.request["study"] != result.stored.study:
            return False
        try:  # The job has not yet read its input, so only its settings can tell.
            settings = STUDIES[result.stored.study].settings(**job.request["arguments"])
        except (LayerscopeError, TypeError):
            return False
        return settings.arguments() == result.repeat_settings.arguments()

    return list(filter(is_its, list_jobs()))


def _free_unshared(used: Needs) -> int:
    """Delete those of these things that nothing else needs, and count the bytes freed."""
    jobs, runs, others = list_jobs(), list_runs(), Needs()
    others.add_unfinished(jobs, runs)
    for identifier in own_ids():
        others.add_result(identifier, runs)
    unshared, uploads = used.checkpoints - others.checkpoints, files.uploads()
    unused = [
        *(file for file in checkpoints.list_files() if file.name in unshared),
        *(file for key in used.uploads - others.uploads for file in uploads.get(key, [])),
        *files.abandoned_drafts(),
    ]
    freed = files.size_of([*unused, *state_cache.list_files()])
    files.remove(unused)
    if states := used.states - others.states:
        state_cache.remove(states.__contains__)
    return max(0, freed - files.size_of(state_cache.list_files()))
