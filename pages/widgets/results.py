"""The choice of result, and its record, in the sidebar."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

from core.hashing import digest
from core.store import results
from core.store.results import StoredResult

from . import frame, text, url
from .frame import NothingMoreToShow

_R = TypeVar("_R")


@st.cache_resource(max_entries=48, show_spinner=False)
def _shared(folder: str, version: str, _make: Callable[[], Any]) -> Any:
    return _make()


def opened(stored: StoredResult, reader: Callable[[StoredResult], _R]) -> _R:
    """Shared between visitors, so that its files are read once. No choice of theirs changes it."""
    version = digest(stored.manifest, reader.__qualname__)
    return _shared(str(stored.folder), version, lambda: reader(stored))


def titles(stored: Sequence[StoredResult]) -> dict[str, str]:
    """By id. The end of the id tells apart results of one name."""
    uses = Counter(result.title for result in stored)
    return {r.id: r.title if uses[r.title] == 1 else f"{r.title} ({r.id[-4:]})" for r in stored}


def in_order(found: Sequence[StoredResult], study: str) -> list[StoredResult]:
    """The user's own, newest first; then the gallery's, the featured one first."""
    own = [r for r in found if r.study == study and not r.in_gallery]
    gallery = [r for r in found if r.study == study and r.in_gallery]
    return own + sorted(gallery, key=lambda r: (not r.manifest.get("featured"), r.title))


def choose(study: str, clears: Sequence[str]) -> tuple[StoredResult, list[StoredResult]]:
    """The chosen result, and all of the study's. `clears` are the URL parameters tied to one."""
    found, problems = results.scan()
    by_id = {result.id: result for result in in_order(found, study)}
    if not by_id:
        text.callout(" ".join([*problems, "There is no result yet. Start a new analysis."]), "info")
        raise NothingMoreToShow
    chosen = url.one("result", by_id, next(iter(by_id)))
    if (asked := st.query_params.get("result")) != chosen:
        if asked:
            text.callout(f"There is no result {asked[:40]} here, so another is shown.", "warning")
        url.write("result", chosen, clears if asked else ())
    names = titles(list(by_id.values()))
    with frame.side():
        url.select("Result", "result", names, chosen, clears=clears)
        for problem in problems:
            text.callout(problem, "warning")
    if frame.presenting():
        text.credit(names[chosen])
    return by_id[chosen], list(by_id.values())


def record(stored: StoredResult, facts: Sequence[str]) -> None:
    """`facts` are the study's own lines, above those that every result has."""
    manifest = stored.manifest
    notes = manifest["notes"]
    count = f" ({len(notes)} note{'s' * (len(notes) > 1)})" if notes else ""
    with frame.side().expander(f"About this result{count}"):
        ran = f"Computed on {manifest['created'][:10]}, on {manifest['device']}."
        for line in (*notes, *facts, ran):
            text.small(line)
        st.code(manifest["command"], language=None, wrap_lines=True)
