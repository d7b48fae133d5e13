"""A chart on a screen: the clicks that it reports, and the zoom that it keeps."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from core.figures.figure import PICK, ZOOM, Figure, Ranges, zoomed_specification
from core.hashing import digest

OnPick = Callable[[dict[str, Any]], None]


@dataclass
class _Memory:
    """What the user has done to a chart.

    A chart reports a click only if it is on another mark than the last. So once the address has
    moved on from a click, the chart gets a new key, to forget that mark. That makes it a new chart,
    which starts from the old one's zoom.
    """

    layout: str = ""
    version: int = 0
    clicked: list[dict[str, Any]] = field(default_factory=list)
    address: dict[str, str] | None = None  # After the last click.
    zoom: Ranges = field(default_factory=dict)
    first_zoom: Ranges = field(default_factory=dict)

    def renew_if_stale(self, layout: str) -> None:
        """A zoom means nothing in another `layout`: on other axes, or with other words."""
        if layout != self.layout:
            self.layout, self.zoom = layout, {}
        elif self.address is None or self.address == st.query_params.to_dict():
            return
        self.version, self.first_zoom = self.version + 1, self.zoom
        self.clicked, self.address = [], None

    def receive(self, selection: dict[str, Any], on_pick: OnPick | None) -> None:
        self.zoom = dict(selection.get(ZOOM) or {})
        clicked = list(selection.get(PICK) or [])
        if on_pick and clicked != self.clicked:
            for mark in clicked:
                on_pick(mark)
            self.clicked, self.address = clicked, st.query_params.to_dict()


def draw(figure: Figure, on_pick: OnPick | None) -> Figure:
    """Draw a figure, and return it as the user now sees it."""
    specification, options = figure.specification(), dict[str, Any]()
    names = {one["name"] for one in specification.get("params", [])}
    if reported := sorted(names & ({PICK, ZOOM} if on_pick else {ZOOM})):
        memory = st.session_state.setdefault(f"memory-{figure.name}", _Memory())
        memory.renew_if_stale(digest(specification | {"datasets": None}) if ZOOM in names else "")
        key = f"chart-{figure.name}-{memory.version}"

        def selected() -> None:
            memory.receive(st.session_state[key]["selection"], on_pick)

        options = {"key": key, "on_select": selected, "selection_mode": reported}
        specification = zoomed_specification(specification, memory.first_zoom)
        figure = figure.zoomed(memory.zoom)
    st.vega_lite_chart(spec=specification, width="content", alt=figure.description, **options)
    return figure
