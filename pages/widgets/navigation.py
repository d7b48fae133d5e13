"""The frame around every screen: the side panel's links, and errors shown as messages."""

from contextlib import nullcontext
from copy import copy
from functools import cache
from pathlib import Path
from typing import Literal

import streamlit as st

from core import environment, memory
from core.errors import LayerscopeError, describe_os_error
from core.studies.sharing import message_without_folders

from . import jobs, results
from .page import display, frame, phone, scrolling, text, url
from .page.screens import OVERVIEW, QUESTIONS, SCREENS, Screen, at_path, first_of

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
        needs = QUESTIONS[screen.section].needs
        text.lead(f"This copy is read-only. On your own machine, you give this screen {needs}.")
    text.small("With Python 3.11 or later, in a copy of the project:")
    st.code("pip install .\nlayerscope app", language=None)


def _link(
    screen: Screen,
    label: str,
    icon: str,
    is_current: bool,
    result: str = "",
    width: Literal["stretch", "content"] = "stretch",
) -> None:
    """A marked link stands for the screen that is open, though it may lead to another tab.

    It opens `result`, unless the user has already chosen another.
    """
    query = ({"result": result} if result else {}) | frame.carried(screen)
    key = f"{'here' if is_current else 'link'}-{label}-{screen.path}"
    needs_box = is_current or width == "content"  # Every box adds to a click's time.
    with st.container(key=key, width=width) if needs_box else nullcontext():
        frame.link(screen, label, icon, query, width="stretch")


def _links(current: Screen) -> None:
    """Link to each question, and under the present one to its screens."""
    with st.container(horizontal=True, gap=None, horizontal_alignment="distribute", key="overview"):
        for screen in (screen for screen in SCREENS if screen.section == OVERVIEW):
            _link(screen, screen.title, "", screen == current, width="content")
    found, _ = results.scan()
    with st.container(gap=None):
        for section, question in QUESTIONS.items():
            if section != current.section:
                # Without a result, the screen would add one to the URL: an extra step for Back.
                usual = next((one.id for one in results.in_order(found, section)), "")
                _link(first_of(section), question.short, "chevron_right", False, usual)
                continue
            with st.container(gap=None, key="question"):
                st.html(f'<div class="ls-question">{question.text}</div>')
                entries: dict[str, Screen] = {}
                for screen in (screen for screen in SCREENS if screen.section == section):
                    entries.setdefault(screen.group or screen.title, screen)
                for label, screen in entries.items():
                    _link(screen, label, screen.icon, label == (current.group or current.title))


def _tabs(current: Screen) -> None:
    for screen in (screen for screen in SCREENS if screen.group == current.group):
        _link(screen, screen.title, "", screen == current, width="content")
