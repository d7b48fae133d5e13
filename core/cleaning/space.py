"""The space taken by each kind of stored thing, and freeing what nothing needs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import environment
from ..jobs.records import list_jobs
from ..store import checkpoints, state_cache
from ..store.runs import list_runs
from . import files
from .needs import Needs, open_own, own_ids

KINDS = {
    "results": "Results",
    "checkpoints": "Checkpoints",
    "cache": "Hidden-state cache",
    "uploads": "Uploads",
    "downloads": "Catalogue data",
    "jobs": "Job records",
    "drafts": "Half-written files",
}


@dataclass(frozen=True)
class _Stock:
    """All the files of one kind, and those of them that nothing needs."""

    every: list[Path]
    unused: list[Path]


def clean(dry_run: bool = False, *, downloads: bool = False) -> dict[str, Any]:
    """Free the space that no result, and no running or resumable job, needs.

    That is old checkpoints and uploads, the hidden-state cache and half-written files; with
    `downloads`, the catalogue's data too. Your own files are never touched. With `dry_run`,
    nothing is deleted. Returns `freed` in bytes, `kinds` (`kind`, `bytes`, `freed`) and `notes`.
    """
    if not dry_run:
        environment.require_writable("free any space")
    stocks, notes = _survey(downloads)
    freed = {kind: files.size_of(stocks[kind].unused) for kind in KINDS}
    kinds = [
        {"kind": kind, "bytes": files.size_of(stocks[kind].every), "freed": freed[kind]}
        for kind in KINDS
    ]
    if not dry_run:
        files.remove(path for stock in stocks.values() for path in stock.unused)
    return {"freed": sum(freed.values()), "kinds": kinds, "notes": notes}


def _survey(downloads: bool) -> tuple[dict[str, _Stock], list[str]]:
    """List the files of each kind, with notes on what is kept and on what would be lost."""
    # Files are listed before their users, so that a new one is never taken for unused.
    saved, cache, uploads = checkpoints.list_files(), state_cache.list_files(), files.uploads()
    ids, jobs, runs = own_ids(), list_jobs(), list_runs()
    unfinished, finished, kept = Needs(), Needs(), set[str]()
    unfinished.add_unfinished(jobs, runs)
    for identifier in ids:
        finished.add_result(identifier, runs)
        if result := open_own(identifier):
            kept |= result.needed_checkpoints

    spare = [file for file in saved if file.name not in kept | unfinished.checkpoints]
    if unfinished.more_checkpoints:
        spare = [file for file in spare if file.name in finished.checkpoints]
    is_cache_needed = bool(unfinished.states) or unfinished.more_states
    is_running = any(job.state == "running" for job in jobs) or any(run.is_running for run in runs)
    data = files.catalogue_data()
    resumable = {job.id for job in jobs if job.state != "done"}
    stale_jobs = [
        j
        for j in jobs
        if j.state == "done" and (j.action or not (j.result_id in ids or _is_shipped(j.result_id)))
    ]
    stale_runs = [
        r for r in runs if not (r.is_running or r.result_id in ids or r.job_id in resumable)
    ]
    drafts = files.abandoned_drafts()
    stocks = {
        "results": _Stock([file for one in ids for file in files.of_result(one)], []),
        "checkpoints": _Stock(saved, spare),
        "cache": _Stock(cache, [] if is_cache_needed else cache),
        "uploads": _Stock(
            [file for group in uploads.values() for file in group],
            [
                file
                for key in uploads.keys() - finished.uploads - unfinished.uploads
                for file in uploads[key]
            ],
        ),
        "downloads": _Stock(data, data if downloads and not is_running else []),
        "jobs": _Stock(
            [*(file for job in jobs for file in job.files), *(run.path for run in runs)],
            [
                *(file for job in stale_jobs for file in job.files),
                *(run.path for run in stale_runs),
            ],
        ),
        "drafts": _Stock(drafts, drafts),
    }

    notes = []
    if is_running or resumable:
        notes.append(
            "What running and resumable jobs need is kept, until they finish or are dismissed."
        )
    if any(file.name in kept for file in saved):
        notes.append(
            "A sweep's checkpoints are kept until it is deleted, for resuming and ablation."
        )
    if any(file.name not in finished.checkpoints for file in spare):
        notes.append(
            "Some checkpoints belong to no result or job. Without them, a stopped command starts "
            "again from the beginning."
        )
    return stocks, notes


def _is_shipped(identifier: str) -> bool:
    return (environment.GALLERY / identifier).exists()
