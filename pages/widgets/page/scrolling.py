"""Bringing a part of the screen into view."""

import time

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.hashing import digest

# The browser restores only the window's scroll, and Streamlit scrolls an element within it.
_KEEP_PLACE = """<script>{
    const main = () => document.querySelector("[data-testid=stMain]"), top = history.state?.top;
    window.keepPlace ??= () => history.replaceState({...history.state, top: main().scrollTop}, "");
    addEventListener("click", keepPlace, true);
    if (top) setTimeout(() => main().scrollTop || main().scrollTo({top}), 600);
}</script>"""


def reveal(selector: str, once_for: object = None, block: str = "nearest") -> None:
    """Scroll, if need be, to the first element that a CSS selector of our own finds.

    A script runs again only if it has changed: on every call, or else with `once_for`.
    """
    st.html(
        f"<script>/* {digest(once_for or time.time())} */ setTimeout(() => "
        f"document.querySelector({selector!r})"
        f'?.scrollIntoView({{block: {block!r}, behavior: "smooth"}}), 600)</script>',
        unsafe_allow_javascript=True,
    )


def keep_place() -> None:
    """Put this at the end of a long screen, so that Back returns to the link that was clicked."""
    st.html(_KEEP_PLACE, unsafe_allow_javascript=True)


def section(name: str) -> DeltaGenerator:
    """A container to which a link can lead, with `see=name`."""
    container = st.container(key=f"see-{name}")
    if st.query_params.get("see") == name:
        with container:
            reveal(f".st-key-see-{name}", once_for=name, block="start")
    return container
