"""A chart on a screen: the clicks that it reports, and the zoom that it keeps."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import pyarrow as pa
import streamlit as st

from core.figures.figure import PICK, ZOOM, Figure, Ranges, zoomed_specification

from . import phone

OnPick = Callable[[dict[str, Any]], None]


@dataclass
class _Memory:
    """What the user has done to a chart.

    A chart reports a click only if it is on another mark than the last. So once the address has
    moved on from a click, the chart gets a new key, to forget that mark. That makes it a new chart,
    which starts from the old one's zoom. So does a chart that the user comes back to.
    """

    name: str
    layout: str = ""
    version: int = 0
    clicked: list[dict[str, Any]] = field(default_factory=list)
    address: dict[str, str] | None = None  # After the last click.
    zoom: Ranges = field(default_factory=dict)
    first_zoom: Ranges = field(default_factory=dict)

    @property
    def key(self) -> str:
        return f"chart-{self.name}-{self.version}"

    def renew_if_stale(self, layout: str) -> None:
        """A zoom means nothing in another `layout`: on other axes, or with other words."""
        is_still_drawn = self.key in st.session_state
        if layout != self.layout:
            self.layout, self.zoom = layout, {}
        elif is_still_drawn and self.address in (None, st.query_params.to_dict()):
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


def _used(table: pd.DataFrame, layout: str) -> pa.Table:
    """The columns that a chart's specification mentions, as Streamlit sends them the quickest."""
    used = [name for name in table.columns if str(name) in layout]
    return pa.table({str(name): pa.array(table[name].values, from_pandas=True) for name in used})


def draw(figure: Figure, on_pick: OnPick | None) -> Figure:
    """Draw a figure, and return it as the user now sees it."""
    specification, options = figure.specification(), dict[str, Any]()
    if phone.is_narrow():
        specification = phone.narrowed(specification)
    names = {one["name"] for one in specification.get("params", [])}
    layout = json.dumps(specification | {"datasets": None})
    if reported := sorted(names & ({PICK, ZOOM} if on_pick else {ZOOM})):
        memory = st.session_state.setdefault(f"memory-{figure.name}", _Memory(figure.name))
        memory.renew_if_stale(layout if ZOOM in names else "")
        key = memory.key

        def selected() -> None:
            memory.receive(st.session_state[key]["selection"], on_pick)

        options = {"key": key, "on_select": selected, "selection_mode": reported}
        specification = zoomed_specification(specification, memory.first_zoom)
        figure = figure.zoomed(memory.zoom)
    tables = {name: _used(table, layout) for name, table in specification["datasets"].items()}
    st.vega_lite_chart(
        spec=specification | {"datasets": tables},
        width="content",
        alt=figure.description,
        **options,
    )
    return figure
