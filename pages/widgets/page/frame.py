"""What a screen may ask of the frame around it: its side panel, links, and an early end."""

from collections.abc import Mapping
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from .screens import Screen, shared_parameters

PRESENT = "present"


class NothingMoreToShow(Exception):
    """Ends a screen early. Unlike `st.stop`, it lets the side panel be finished."""


def presenting() -> bool:
    return st.query_params.get(PRESENT, "").lower() in ("true", "1")


def side() -> DeltaGenerator:
    """The sidebar; in a presentation, the menu that replaces it."""
    return st.session_state["side"]


def this_run() -> dict[str, Any]:
    """What the parts of a screen tell each other. It starts empty at every click."""
    return st.session_state["run"]


def this_visit() -> dict[str, Any]:
    """The same, but it lasts until the user goes to another screen."""
    return st.session_state["visit"]


def enter(screen: Screen) -> None:
    st.session_state["run"] = {}
    if st.session_state.get("screen") != screen:
        st.session_state["screen"], st.session_state["visit"] = screen, {}
    _remember(screen)


def current() -> Screen:
    return st.session_state["screen"]


def secondary(name: str, **layout: Any) -> DeltaGenerator:
    """A container that a presentation hides. Its widgets still run, and so keep their values."""
    return st.container(key=f"secondary-{name}", **layout)


def parameters(query: Mapping[str, Any]) -> dict[str, Any]:
    """The URL parameters for a link to another screen, which keeps presentation mode on."""
    return {**query, **({PRESENT: "True"} if presenting() else {})}


def _address() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params if name != PRESENT}


def _remember(screen: Screen) -> None:
    """Keep a screen's choices for `carried`."""
    visits = st.session_state.setdefault("visits", {})
    visits[screen.path] = _address()
    if not screen.is_form:
        visits[f"last of {screen.study}"] = visits[screen.path]


def carried(screen: Screen) -> dict[str, Any]:
    """The choices to take to a screen: the study's latest, and its own from the last visit.

    Its own are dropped if the result has changed since. A form has only its own.
    """
    _remember(current())
    visits = st.session_state["visits"]
    shared = () if screen.is_form else shared_parameters(screen.study)
    latest, own = visits.get(f"last of {screen.study}", {}), visits.get(screen.path, {})
    is_current = not shared or own.get("result") == latest.get("result")
    kept = {name: value for name, value in own.items() if is_current and name not in shared}
    return {name: value for name, value in latest.items() if name in shared} | kept


def link(screen: Screen, label: str, icon: str, query: Mapping[str, Any], **layout: Any) -> None:
    page = st.session_state["pages"][screen]
    st.page_link(
        page,
        label=label,
        icon=f":material/{icon}:" if icon else None,
        query_params=parameters(query),
        **layout,
    )


def go(screen: Screen, query: Mapping[str, Any] | None = None) -> None:
    st.switch_page(screen.file, query_params=parameters(query or {}))
