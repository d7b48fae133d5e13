"""The frame around every screen: the side panel's links, and errors shown as messages."""

from pathlib import Path

import streamlit as st

from core import environment
from core.errors import LayerscopeError, describe_os_error
from core.studies.result import MissingMeasureError

from . import display, frame, jobs, text, url
from .screens import OVERVIEW, SCREENS, Screen, at_path, carried_parameters

_STYLE, _PRESENTATION = (Path(__file__).with_name(n) for n in ("style.css", "presentation.css"))
# Drawn here, because Streamlit fetches a named icon from another host.
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">'
    '<path fill="#AA4499" d="M1 1h14v4H1z"/><path fill="#44AA99" d="M1 6h14v4H1z"/>'
    '<path fill="#999933" d="M1 11h14v4H1z"/></svg>'
)


def run() -> None:
    st.set_page_config(layout="wide", page_icon=_ICON, initial_sidebar_state=256)
    pages = {
        screen: st.Page(
            screen.file, title=screen.title, url_path=screen.path or None, default=not screen.path
        )
        for screen in SCREENS
    }
    chosen = st.navigation(list(pages.values()), position="hidden")
    current = at_path(chosen.url_path)
    st.set_page_config(page_title=f"{chosen.title} · Layerscope")
    st.html(_STYLE)
    side = st.sidebar
    if frame.presenting():
        st.html(_PRESENTATION)
        side = st.container(key="menu").popover("Menu", icon=":material/menu:", type="tertiary")
    st.session_state["pages"], st.session_state["side"] = pages, side
    side.html('<div class="ls-brand">Layerscope</div>')
    links = side.container(gap="xsmall", key="links")
    try:
        if current.script == "new" and environment.read_only():
            _explain_read_only(current)
        else:
            chosen.run()
    except frame.NothingMoreToShow:
        pass
    except MissingMeasureError as error:
        jobs.offer_recompute(error.result, f'the measure "{error.measure}"')
    except LayerscopeError as error:
        text.callout(str(error), "error")
    except OSError as error:
        text.callout(describe_os_error(error), "error")
    # The links come last, to carry whatever the screen has just put in the URL.
    with links:
        _links(current)
    side.toggle("Presentation", frame.presenting(), **url.bind(frame.PRESENT, frame.presenting()))


def _explain_read_only(screen: Screen) -> None:
    """Shown in place of a form, whose libraries a hosted copy does not have."""
    with display.heading(screen.title):
        text.lead("This copy is read-only. On your own machine, this screen runs your own data.")
    text.small("With Python 3.11 or later, in a copy of the project:")
    st.code("pip install .\nlayerscope app", language=None)


def _links(current: Screen) -> None:
    """Link to each screen. Within a section, each other section is one link, to save room."""
    carried = st.session_state.setdefault("carried", {})
    names = carried_parameters(current.study)
    carried[current.study] = {k: v for k, v in st.query_params.items() if k in names}
    for section in dict.fromkeys(screen.section for screen in SCREENS):
        screens = [screen for screen in SCREENS if screen.section == section]
        with st.container(gap=None):
            if section != OVERVIEW and current.section not in (OVERVIEW, section):
                query = carried.get(section, {})
                frame.link(
                    screens[0], section.capitalize(), "chevron_right", query, width="stretch"
                )
                continue
            if section != OVERVIEW:
                st.html(f'<div class="ls-section">{section.capitalize()}</div>')
            for screen in screens:
                query = carried.get(screen.study, {})
                frame.link(screen, screen.title, screen.icon, query, width="stretch")
