"""Streamlit adds steps to the browser's history that the user never took. Back must skip them."""

import streamlit as st

_SKIP_TYPED_ADDRESS = """<script>{
    const typed = new URL(performance.getEntriesByType("navigation")[0].name);
    window.skipTyped ??= event => {
        if (location.href !== typed.href) return;
        event.stopImmediatePropagation();
        history.back();
    };
    if (typed.pathname === location.pathname) addEventListener("popstate", skipTyped, true);
}</script>"""
_JOIN_STEPS = """<script>{
    let parametersChanged = -Infinity;
    history.pushState = (state, title, link) => {
        const to = new URL(link, location), isNewScreen = to.pathname !== location.pathname;
        const joins = isNewScreen && to.search === location.search
            && performance.now() - parametersChanged < 1500;
        parametersChanged = isNewScreen ? -Infinity : performance.now();
        History.prototype[joins ? "replaceState" : "pushState"].call(history, state, title, link);
    };
}</script>"""


def skip_typed_address() -> None:
    """For a screen that has just completed its address, and would do so again after Back."""
    st.sidebar.html(_SKIP_TYPED_ADDRESS, unsafe_allow_javascript=True)


def join_steps_of_a_switch() -> None:
    """`st.switch_page` changes the parameters in one step, and the screen in a second."""
    st.sidebar.html(_JOIN_STEPS, unsafe_allow_javascript=True)
