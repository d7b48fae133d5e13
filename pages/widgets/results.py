"""Choosing a result, and describing it, in the sidebar."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st

from core import environment
from core.gallery.publishing import for_visitors
from core.store import results
from core.store.stored import StoredResult
from core.studies.registry import STUDIES
from core.studies.result import Result
from core.studies.sharing import message_without_folders
from core.wording import counted

from . import jobs
from .page import frame, history, screens, text, url
from .page.frame import NothingMoreToShow

_R = TypeVar("_R", bound=Result[Any])
_FITS_THE_BOX = 28


@st.cache_resource(max_entries=48, show_spinner=False)
def _shared(folder: str, version: object, _make: Callable[[], Any]) -> Any:
    return _make()


@st.cache_resource(max_entries=1, show_spinner=False)
def _scan(changes: object) -> tuple[list[StoredResult], list[str]]:
    found, problems = results.scan()
    if not environment.read_only():
        return found, problems
    shown, unreadable = for_visitors(found)
    return shown, [message_without_folders(one) for one in (*problems, *unreadable)]


def scan() -> tuple[list[StoredResult], list[str]]:
    """List the results, reading their manifests again only if one has changed.

    Every screen gets its results here, so a read-only app has nothing that is not published.
    """
    return _scan((results.changes(), _audience()))


def _audience() -> tuple[bool, bool]:
    return environment.read_only(), environment.shares_text()


def opened(stored: StoredResult, kind: Callable[[StoredResult], _R]) -> _R:
    """Open a result once for all visitors, so that its files are read only once."""
    return _shared(str(stored.folder), (stored.version, _audience()), lambda: kind(stored))


def titles(stored: Sequence[StoredResult]) -> dict[str, str]:
    """Each result's title by id. The end of the id is added to titles that are the same."""
    uses = Counter(result.title for result in stored)
    return {r.id: r.title if uses[r.title] == 1 else f"{r.title} ({r.id[-4:]})" for r in stored}


def in_order(found: Sequence[StoredResult], study: str) -> list[StoredResult]:
    """List a study's results: the user's, newest first, then the gallery's, featured first."""
    own = [r for r in found if r.study == study and not r.in_gallery]
    gallery = [r for r in found if r.study == study and r.in_gallery]
    return own + sorted(gallery, key=lambda r: (not r.manifest.get("featured"), r.title))


def usual(study: str, among: Sequence[StoredResult] | None = None) -> dict[str, str]:
    """A link's parameters, to open a study on the result that it would choose."""
    found = in_order(scan()[0] if among is None else among, study)
    return {"result": found[0].id} if found else {}


def own_last_seen(study: str) -> StoredResult | None:
    """The result that a study's screens would show, if the user can work on it."""
    found = in_order(scan()[0], study)
    (asked,) = frame.carried(screens.first_of(study)).get("result", [""])
    shown = results.among(found, asked) or next(iter(found), None)
    return None if not shown or shown.in_gallery or environment.read_only() else shown


@dataclass(frozen=True)
class Need:
    """What a screen needs of a result. `otherwise` says what is wrong with one that lacks it."""

    is_met: Callable[[StoredResult], bool]
    otherwise: str


def choose(
    study: str,
    kind: type[_R],
    clears: Sequence[str] = (),
    need: Need | None = None,
    is_shown: bool = True,
) -> tuple[_R, list[StoredResult]]:
    """Return the chosen result, opened, and all the study's. A new choice `clears` parameters.

    Unless the result `is_shown` for certain, the screen must `describe` whichever it shows.
    """
    found, problems = scan()
    every, asked = in_order(found, study), st.query_params.get("result", "")
    by_id = {result.id: result for result in every if not need or need.is_met(result)}
    known = results.among(every, asked)
    lacks_need = known is not None and known.id not in by_id
    if not by_id or (known and lacks_need and not known.in_gallery):
        cause = f"{known.title} {need.otherwise}." if known and need else "There is no result yet."
        _offer_others(study, " ".join([*problems, cause]), by_id)
        raise NothingMoreToShow
    chosen = known.id if known and not lacks_need else next(iter(by_id))
    is_stale = bool(asked and not known)
    if is_stale:
        text.callout(f"There is no result {asked[:40]} here, so another is shown.", "warning")
    if known and need and lacks_need:
        text.small(f"“{known.title}” {need.otherwise}, so this is “{by_id[chosen].title}”.")
    elif asked != chosen:
        url.write("result", chosen, clears if is_stale else ())
        history.skip_typed_address()
    names = titles(list(by_id.values()))
    with frame.side():
        url.select("Result", "result", names, chosen, clears=clears)
        if len(names[chosen]) > _FITS_THE_BOX:
            text.small(names[chosen])
        for problem in problems:
            text.callout(problem, "warning")
    result = opened(by_id[chosen], kind)
    if is_shown:
        describe(result, names[chosen])
    jobs.warn_if_outdated(result)
    return result, list(by_id.values())


def _offer_others(study: str, cause: str, others: dict[str, StoredResult]) -> None:
    text.callout(f"{cause} Start a new analysis{', or open another' if others else ''}.", "info")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if others:
            names = titles(list(others.values()))
            chosen = st.selectbox("Another result", names, format_func=names.__getitem__, width=520)
            st.button(
                "Open it",
                type="primary",
                on_click=st.query_params.from_dict,
                args=(frame.parameters({"result": chosen}),),
            )
        form = screens.form_of(screens.first_of(study).section)
        frame.link(form, form.title, form.icon, frame.carried(form))


def describe(result: Result[Any], name: str) -> None:
    """Show "About this result". The rest of what is known of it is in its methods paragraph."""
    if frame.presenting():
        text.credit(name)
    manifest, entry = result.manifest, getattr(result, "catalogue_entry", None)
    notes = manifest["notes"]
    count = f" ({counted(len(notes), 'note')})" if notes else ""
    with frame.side().expander(f"About this result{count}"):
        text.small(
            *notes,
            STUDIES[result.stored.study].module("methods").data(result),
            *([f"{entry.description}. {entry.credit}"] if entry else []),
            f"Computed on {manifest['created'][:10]}, on {manifest['device']}.",
        )
        st.code(manifest["command"], language=None, wrap_lines=True)
