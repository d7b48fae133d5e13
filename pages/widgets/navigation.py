"""The frame around every screen: the side panel's links, and errors shown as messages."""

from collections.abc import Mapping
from contextlib import nullcontext
from copy import copy
from functools import cache
from pathlib import Path
from typing import Literal

import streamlit as st

from core import environment, memory
from core.errors import LayerscopeError, describe_os_error
from core.studies.sharing import message_without_folders

from . import jobs, next_steps, results
from .page import display, frame, history, phone, scrolling, text, url
from .page.screens import JOBS, OVERVIEW, SCREENS, SECTIONS, STUDIES, Screen, at_path

_STYLE, _PRESENTATION = (Path(__file__).with_name(n) for n in ("style.css", "presentation.css"))
# Drawn here, because Streamlit fetches a named icon from another host.
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">'
    '<path fill="#AA4499" d="M1 1h14v4H1z"/><path fill="#44AA99" d="M1 6h14v4H1z"/>'
    '<path fill="#999933" d="M1 11h14v4H1z"/></svg>'
)


def run() -> None:
    memory.collect_rarely()
    if environment.read_only():
        st.set_option("client.showErrorDetails", "type")  # A traceback has the owner's paths.
    st.set_page_config(layout="wide", page_icon=_ICON, initial_sidebar_state=256)
    # A page belongs to one run, and copying it is far quicker than checking its file again.
    pages = {screen: copy(_page(screen)) for screen in SCREENS}
    chosen = st.navigation(list(pages.values()), position="hidden")
    current = at_path(chosen.url_path)
    st.set_page_config(page_title=f"{chosen.title} · Layerscope")
    st.html(_STYLE)
    phone.watch()
    side = st.sidebar
    if frame.presenting():
        st.html(_PRESENTATION)
        # With a key for each screen, the menu closes when it has led to another.
        side = st.container(key="menu").popover(
            "Menu", icon=":material/menu:", type="tertiary", key=f"menu-{current.path}"
        )
    st.session_state["pages"], st.session_state["side"] = pages, side
    side.html('<div class="ls-brand">Layerscope</div>')
    links = side.container(gap="xsmall", key="links")
    tabs = st.container(horizontal=True, gap="xxsmall", key="tabs") if current.group else None
    frame.enter(current)
    try:
        if current.is_form and environment.read_only():
            _explain_read_only(current)
        else:
            chosen.run()
            next_steps.offer()
    except frame.NothingMoreToShow:
        pass
    except LayerscopeError as error:
        _show_error(str(error))
    except OSError as error:
        _show_error(describe_os_error(error))
    # The links come last, to carry whatever the screen has just put in the URL.
    with links:
        _links(current)
        if not current.is_form:
            jobs.reminder()
    if tabs:
        with tabs:
            _tabs(current)
    side.toggle("Presentation", frame.presenting(), **url.bind(frame.PRESENT, frame.presenting()))
    history.join_steps_of_a_switch()


@cache
def _page(screen: Screen) -> st.Page:
    path = screen.path
    return st.Page(screen.file, title=screen.title, url_path=path or None, default=not path)


def _show_error(message: str) -> None:
    with st.container(key="failure"):
        shown = message_without_folders(message) if environment.read_only() else message
        text.callout(shown, "error")
        scrolling.reveal(".st-key-failure")


def _explain_read_only(screen: Screen) -> None:
    """Shown in place of a form, whose libraries a hosted copy does not have."""
    with display.heading(screen.title):
        needs = SECTIONS[screen.section].needs
        text.lead(f"This site is read-only. Install Layerscope to run this on {needs}.")
    text.small("With Python 3.11 or later, in a copy of the project:")
    st.code("pip install .\nlayerscope app", language=None)


def _link(
    screen: Screen,
    label: str,
    icon: str,
    is_current: bool,
    usual: Mapping[str, str] | None = None,
    width: Literal["stretch", "content"] = "stretch",
) -> None:
    """A marked link stands for the screen that is open, though it may lead to another tab.

    It opens the `usual` result, unless the user has already chosen another.
    """
    query = {**(usual or {}), **frame.carried(screen)}
    key = f"{'here' if is_current else 'link'}-{label}-{screen.path}"
    needs_box = is_current or width == "content"  # Every box adds to a click's time.
    with st.container(key=key, width=width) if needs_box else nullcontext():
        frame.link(screen, label, icon, query, width="stretch")


def _links(current: Screen) -> None:
    """Link to each section, and under the present one to its screens."""
    with st.container(horizontal=True, gap=None, horizontal_alignment="distribute", key="overview"):
        for screen in (screen for screen in SCREENS if screen.section == OVERVIEW):
            _link(screen, screen.title, "", screen == current, width="content")
    found, _ = results.scan()
    with st.container(gap=None):
        for section in JOBS:
            _section(section, current, results.usual(section, found))
        st.html('<div class="ls-section">Studies</div>')
        for section in STUDIES:
            _section(section, current, results.usual(section, found))


def _section(section: str, current: Screen, usual: Mapping[str, str]) -> None:
    title, own = SECTIONS[section].title, [one for one in SCREENS if one.section == section]
    if section != current.section or len(own) == 1:
        _link(own[0], title, "chevron_right", own[0] == current, usual)
        return
    with st.container(gap=None, key="question"):
        st.html(f'<div class="ls-question">{title}</div>')
        entries: dict[str, Screen] = {}
        for screen in own:
            entries.setdefault(screen.group or screen.title, screen)
        for label, screen in entries.items():
            _link(screen, label, screen.icon, label == (current.group or current.title))


def _tabs(current: Screen) -> None:
    for screen in (screen for screen in SCREENS if screen.group == current.group):
        _link(screen, screen.title, "", screen == current, width="content")
