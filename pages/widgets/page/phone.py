"""All that differs on a phone, besides the style sheet: narrower charts, and the sidebar."""

import textwrap
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import streamlit as st

_WIDEST_KEPT, _PIXELS, _LETTERS = 450, 380, 64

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
    return bool(st.session_state.get("phone", {}).get("narrow"))


def watch() -> None:
    _watch(key="phone", data={"narrow": is_narrow()}, on_narrow_change=lambda: None)


def narrowed(specification: dict[str, Any]) -> dict[str, Any]:
    """Lay out a Vega-Lite chart for a phone, so that its text need not shrink.

    Panels stack, and a wide plot is drawn narrower. In its `usermeta`, a plot may ask for a
    `least_width`, or to keep `equal_scales`.
    """
    chart: dict[str, Any] = deepcopy(specification | {"datasets": None})
    needs, width, ratio = chart["usermeta"], chart.get("width", 0), 1
    if width > _WIDEST_KEPT:
        chart["width"] = max(_PIXELS, needs.get("least_width", 0))
        ratio = chart["width"] / width
        if needs.get("equal_scales"):
            chart["height"] *= ratio
    has_panels = "concat" in chart or "facet" in chart
    if has_panels:
        chart["columns"] = _PIXELS // chart["spec"]["width"] if "facet" in chart else 1
    for part in _objects(chart):
        if subtitle := part.get("subtitle"):  # One that is wider than its plot widens the chart.
            lines = [subtitle] if isinstance(subtitle, str) else subtitle
            part["subtitle"] = [own for line in lines for own in textwrap.wrap(line, _LETTERS)]
        if (legend := part.get("legend")) and legend.get("columns", 0) > 2:
            legend["columns"] = int(legend["columns"] * ratio)
        if legend and has_panels and legend.get("orient") == "bottom":
            legend["orient"] = "top"  # The foot of the panels is screens away.
    return chart | {"datasets": specification["datasets"]}


def _objects(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _objects(item)
