"""What must be kept: whatever is named by a result's manifest, an unfinished job or a run.

An upload is named by its folder's hash, and a sweep's model by its key. Any other checkpoint is
kept only while its result is being computed. Manifests are read as text, so any format will do.
"""

import re
from contextlib import suppress
from pathlib import Path

from .. import environment
from ..jobs.records import list_jobs
from ..store import checkpoints, results, runs
from . import files

_HASH = re.compile(r"\b[0-9a-f]{16,24}\b")


def hashes_in(record: object) -> set[str]:
    return set(_HASH.findall(str(record)))


def named_by_result(identifier: str) -> set[str]:
    names = set()
    for folder in files.folders_of(identifier):
        with suppress(FileNotFoundError):
            names |= hashes_in((folder / results.MANIFEST).read_bytes())
    return names


def _in_use() -> set[str]:
    names = set()
    # Runs come first, because one that ends meanwhile has stored its result.
    for record, arguments in runs.in_progress().items():
        names |= {runs.result_of(record), *hashes_in(arguments)}
    for job in (job for job in list_jobs() if job.state != "done"):
        names |= {job.target, *hashes_in(job.request)}
    return names.union(*map(named_by_result, own_ids()))


def unneeded() -> dict[Path, set[str]]:
    """The checkpoints and uploads that nothing names, each with the names that it goes by."""
    # They are listed before their users, so that a new one is never taken for unneeded.
    found = {file: set(checkpoints.owner_and_key(file)) - {""} for file in checkpoints.list_files()}
    found |= {upload: {upload.parent.name} for upload in files.uploads()}
    in_use = _in_use()
    return {path: names for path, names in found.items() if not names & in_use}


def own_ids() -> list[str]:
    return results.ids_in(environment.home() / "results")
