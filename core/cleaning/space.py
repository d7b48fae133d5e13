"""The space taken by each kind of stored thing, and freeing what nothing needs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import environment
from ..jobs.records import list_jobs
from ..store import checkpoints, results, runs, state_cache
from ..studies.registry import STUDIES
from . import files, needs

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
    saved, cache, uploads = checkpoints.list_files(), state_cache.list_files(), files.uploads()
    records, data, drafts = runs.list_files(), files.catalogue_data(), files.abandoned_drafts()
    unneeded, running, jobs, ids = (
        needs.unneeded(),
        runs.in_progress(),
        list_jobs(),
        needs.own_ids(),
    )
    spare = [file for file in saved if file in unneeded]
    unfinished = {job.request["study"] for job in jobs if job.state != "done"}
    unfinished |= {runs.result_of(record).partition("-")[0] for record in running}
    is_cache_needed = any(STUDIES[one].result.caches_states for one in unfinished & STUDIES.keys())
    is_running = bool(running) or any(job.state == "running" for job in jobs)
    stored = {*ids, *results.ids_in(environment.GALLERY)}
    stale = [job for job in jobs if job.state == "done" and job.result_id not in stored]
    stocks = {
        "results": _Stock([file for one in ids for file in files.of_result(one)], []),
        "checkpoints": _Stock(saved, spare),
        "cache": _Stock(cache, [] if is_cache_needed else cache),
        "uploads": _Stock(uploads, [path for path in uploads if path in unneeded]),
        "downloads": _Stock(data, data if downloads and not is_running else []),
        "jobs": _Stock(
            [*(file for job in jobs for file in job.files), *records],
            [*(file for job in stale for file in job.files), *(set(records) - set(running))],
        ),
        "drafts": _Stock(drafts, drafts),
    }

    notes = []
    if unfinished:
        notes.append(
            "What running and resumable jobs need is kept, until they finish or are dismissed."
        )
    if len(spare) < len(saved) and any(one.startswith("depth-") for one in ids):
        notes.append(
            "A sweep's checkpoints are kept until it is deleted, for resuming and ablation."
        )
    if any(unneeded[file].isdisjoint(ids) for file in spare):
        notes.append(
            "Some checkpoints belong to no result or job. Without them, a stopped command starts "
            "again from the beginning."
        )
    return stocks, notes
