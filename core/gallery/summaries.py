"""What Home and Findings show, stored with the gallery so that they need open no result.

Each part is stored under a hash of the results behind it, and is computed afresh for any others.
`python -m core.gallery.summaries` stores them again, after a change to their wording or charts.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from .. import environment
from ..figures.figure import Figure, StoredFigure
from ..hashing import digest
from ..store import atomic, results
from ..store.stored import StoredResult
from ..studies import findings, registry
from ..studies.claim import Claim
from ..studies.write_up import with_full_caption

FILE = "summaries.json"
Record = dict[str, Any]


@dataclass(frozen=True)
class Answer:
    """A study's answer to its question, on one result."""

    sentence: str
    figure: Figure


def _key(kind: str, behind: Sequence[StoredResult]) -> str:
    contents = sorted(one.version for one in behind)
    return f"{kind}-{digest(contents)[:12]}"


@lru_cache(maxsize=1)
def _stored(gallery: Path) -> dict[str, Record]:
    """A gallery that a user has made has none."""
    file = gallery / FILE
    return json.loads(file.read_bytes()) if file.is_file() else {}


_computed: dict[str, Record] = {}


def _summary(key: str, compute: Callable[[], Record]) -> Record:
    if record := _stored(environment.GALLERY).get(key) or _computed.get(key):
        return record
    return _computed.setdefault(key, compute())


def _answer_record(stored: StoredResult) -> Record:
    result = registry.read(stored)
    view = registry.STUDIES[stored.study].module("views").overview(result)
    figure = with_full_caption(result, view.figures[0])
    return {"sentence": " ".join(view.lead), "figure": StoredFigure.record_of(figure)}


def answer(stored: StoredResult) -> Answer:
    record = _summary(_key("answer", [stored]), lambda: _answer_record(stored))
    return Answer(record["sentence"], StoredFigure.from_record(record["figure"]))


def example(found: Sequence[StoredResult], study: str) -> StoredResult | None:
    """The result that Home shows: the gallery's featured one, or else any that is finished."""
    finished = (one for one in found if one.study == study and not one.pending)
    return min(
        finished,
        key=lambda one: (not one.in_gallery, not one.manifest.get("featured")),
        default=None,
    )


def _public(found: Sequence[StoredResult], study: str) -> list[StoredResult]:
    return [r for r in found if r.study == study and r.manifest["input"].get("in_catalogue")]


def _claims_record(study: str, public: Sequence[StoredResult]) -> Record:
    if not registry.STUDIES[study].has_module("claims"):
        return {"claims": []}
    intact = (stored for stored in public if results.find_intact(stored.id))
    claims = registry.STUDIES[study].module("claims").claims(list(map(registry.read, intact)))
    return {"claims": list(map(asdict, claims))}


def claims(found: Sequence[StoredResult]) -> findings.Findings:
    """Check the papers' claims against those of these results that are on public data."""

    def of(study: str) -> list[Claim]:
        public = _public(found, study)
        record = _summary(_key(f"claims-{study}", public), lambda: _claims_record(study, public))
        return [Claim(**fields) for fields in record["claims"]]

    return findings.by_paper(of)


def of_gallery() -> dict[str, Record]:
    """Compute every summary of the gallery's results."""
    folders = (environment.GALLERY / name for name in results.ids_in(environment.GALLERY))
    found, records = list(map(results.read_folder, folders)), {}
    found.sort(key=lambda stored: stored.manifest["created"], reverse=True)
    for name, study in registry.STUDIES.items():
        public = _public(found, name)
        records[_key(f"claims-{name}", public)] = _claims_record(name, public)
        if hasattr(study.module("views"), "overview") and (stored := example(found, name)):
            records[_key("answer", [stored])] = _answer_record(stored)
    return records


def store() -> None:
    atomic.write_json(environment.GALLERY / FILE, of_gallery())


if __name__ == "__main__":
    store()
