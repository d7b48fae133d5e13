"""Whether the visitor's window is as narrow as a phone's, which only their browser knows."""

import streamlit as st

_SCRIPT = """
export default ({data, setStateValue}) => {
    const phone = matchMedia("(max-width: 640px)");
    const report = () => phone.matches !== data.narrow && setStateValue("narrow", phone.matches);
    report();
    phone.addEventListener("change", report);
    return () => phone.removeEventListener("change", report);
};
"""
_watch = st.components.v2.component("viewport", js=_SCRIPT)


def is_narrow() -> bool:
    """False until the browser says otherwise, so that a wide window costs no second run."""
    known = {"narrow": bool(st.session_state.get("viewport", {}).get("narrow"))}
    _watch(key="viewport", data=known, on_narrow_change=lambda: None)
    return known["narrow"]
