"""What only the browser can do for a phone: say that it is one, and close the sidebar."""

import streamlit as st

# Up to 768 pixels the sidebar covers the screen, and Streamlit leaves it open after a link.
_SCRIPT = """
const phone = matchMedia("(max-width: 640px)");
const closeSidebar = ({target}) => {
    if (innerWidth <= 768 && target.closest("[data-testid=stSidebar] a"))
        document.querySelector("[data-testid=stSidebarCollapseButton] button").click();
};
addEventListener("click", closeSidebar);

export default ({data, setStateValue}) => {
    phone.onchange = () => phone.matches !== data.narrow && setStateValue("narrow", phone.matches);
    phone.onchange();
};
"""
_watch = st.components.v2.component("phone", js=_SCRIPT)


def is_narrow() -> bool:
    """False until the browser says otherwise, so that a wide window costs no second run."""
    known = {"narrow": bool(st.session_state.get("phone", {}).get("narrow"))}
    _watch(key="phone", data=known, on_narrow_change=lambda: None)
    return known["narrow"]
