"""Deleting a result, with whatever only it was using."""

from typing import Any

from .. import environment
from ..errors import LayerscopeError
from ..jobs import control
from ..jobs.records import Job, list_jobs
from ..store import results, runs, state_cache
from ..studies.result import Result
from . import files, needs


def delete_result(result: str | Result[Any]) -> dict[str, Any]:
    """Delete one of your results, given it or its id, and stop any run that is computing it.

    Its jobs and cached hidden states go too, and so do its checkpoints and uploads, unless another
    result or job names them. Your own files are never touched. Returns `id`, and `freed` in bytes.
    """
    environment.require_writable("delete a result")
    identifier = result if isinstance(result, str) else result.id
    _require_own(identifier)
    jobs = jobs_of(identifier)
    names = {identifier, *needs.named_by_result(identifier)}
    names |= needs.hashes_in([job.request for job in jobs])
    records = [file for file in runs.list_files() if runs.result_of(file) == identifier]
    freed = files.size_of([*records, *(file for job in jobs for file in job.files)])
    for job in jobs:
        control.discard(job)
    files.remove(records)  # This stops a run that is not a job.

    freed += files.size_of([*files.of_result(identifier), *state_cache.list_files()])
    results.delete(identifier)
    state_cache.remove(identifier)
    leftovers = [path for path, own in needs.unneeded().items() if own & names]
    leftovers += files.abandoned_drafts()
    freed += files.size_of(leftovers) - files.size_of(state_cache.list_files())
    files.remove(leftovers)
    return {"id": identifier, "freed": max(0, freed)}


def _require_own(identifier: str) -> None:
    if identifier not in needs.own_ids():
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
    return [job for job in list_jobs() if job.target == identifier]
