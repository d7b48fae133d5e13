"""What a screen may ask of the frame around it: its side panel, links, and an early end."""

from collections.abc import Mapping
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from .screens import Screen

PRESENT = "present"


class NothingMoreToShow(Exception):
    """Ends a screen early. Unlike `st.stop`, it lets the side panel be finished."""


def presenting() -> bool:
    return st.query_params.get(PRESENT, "").lower() in ("true", "1")


def side() -> DeltaGenerator:
    """The sidebar; in a presentation, the menu that replaces it."""
    return st.session_state["side"]


def secondary(name: str, **layout: Any) -> DeltaGenerator:
    """A container that a presentation hides. Its widgets still run, and so keep their values."""
    return st.container(key=f"secondary-{name}", **layout)


def parameters(query: Mapping[str, Any]) -> dict[str, Any]:
    """The URL parameters for a link to another screen, which keeps presentation mode on."""
    return {**query, **({PRESENT: "True"} if presenting() else {})}


def link(screen: Screen, label: str, icon: str, query: Mapping[str, Any], **layout: Any) -> None:
    page = st.session_state["pages"][screen]
    st.page_link(
        page, label=label, icon=f":material/{icon}:", query_params=parameters(query), **layout
    )
