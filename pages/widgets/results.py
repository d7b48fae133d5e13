"""Choosing a result, and describing it, in the sidebar."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

from core.hashing import digest
from core.store import results
from core.store.results import StoredResult
from core.studies.result import Result

from . import frame, text, url
from .frame import NothingMoreToShow

_R = TypeVar("_R", bound=Result[Any])


@st.cache_resource(max_entries=48, show_spinner=False)
def _shared(folder: str, version: str, _make: Callable[[], Any]) -> Any:
    return _make()


def opened(stored: StoredResult, kind: Callable[[StoredResult], _R]) -> _R:
    """Open a result once for all visitors, so that its files are read only once."""
    return _shared(str(stored.folder), digest(stored.manifest), lambda: kind(stored))


def titles(stored: Sequence[StoredResult]) -> dict[str, str]:
    """Each result's title by id. The end of the id is added to titles that are the same."""
    uses = Counter(result.title for result in stored)
    return {r.id: r.title if uses[r.title] == 1 else f"{r.title} ({r.id[-4:]})" for r in stored}


def in_order(found: Sequence[StoredResult], study: str) -> list[StoredResult]:
    """List a study's results: the user's, newest first, then the gallery's, featured first."""
    own = [r for r in found if r.study == study and not r.in_gallery]
    gallery = [r for r in found if r.study == study and r.in_gallery]
    return own + sorted(gallery, key=lambda r: (not r.manifest.get("featured"), r.title))


def choose(study: str, kind: type[_R], clears: Sequence[str] = ()) -> tuple[_R, list[StoredResult]]:
    """Return the chosen result, opened, and all the study's. A new choice `clears` parameters."""
    found, problems = results.scan()
    by_id = {result.id: result for result in in_order(found, study)}
    if not by_id:
        text.callout(" ".join([*problems, "There is no result yet. Start a new analysis."]), "info")
        raise NothingMoreToShow
    asked = st.query_params.get("result", "")
    known = results.among(by_id.values(), asked)
    chosen, is_stale = known.id if known else next(iter(by_id)), bool(asked and not known)
    if is_stale:
        text.callout(f"There is no result {asked[:40]} here, so another is shown.", "warning")
    if asked != chosen:
        url.write("result", chosen, clears if is_stale else ())
    names = titles(list(by_id.values()))
    with frame.side():
        url.select("Result", "result", names, chosen, clears=clears)
        for problem in problems:
            text.callout(problem, "warning")
    if frame.presenting():
        text.credit(names[chosen])
    return opened(by_id[chosen], kind), list(by_id.values())


def describe(result: Result[Any], facts: Sequence[str], entry: Any = None) -> None:
    """Show "About this result": notes, a catalogue `entry`'s credit, `facts` and the run."""
    manifest = result.manifest
    notes = manifest["notes"]
    count = f" ({len(notes)} {'notes' if len(notes) > 1 else 'note'})" if notes else ""
    with frame.side().expander(f"About this result{count}"):
        ran = f"Computed on {manifest['created'][:10]}, on {manifest['device']}."
        credit = [f"{entry.description}. {entry.credit}"] if entry else []
        for line in (*notes, *credit, *facts, ran):
            text.small(line)
        st.code(manifest["command"], language=None, wrap_lines=True)
