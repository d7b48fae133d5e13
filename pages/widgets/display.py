"""The parts that every reading screen has: heading, figures, explanation and downloads."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.charts.figure import IMAGE_FORMATS, PICK, Figure
from core.export.spreadsheet import to_csv

from . import frame


def heading(title: str) -> DeltaGenerator:
    """Returns the place under the title for the screen's computed sentence."""
    with st.container(gap="xxsmall"):
        st.title(title, anchor=False)
        return st.container()


def controls() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom", gap="medium")


def more_controls() -> DeltaGenerator:
    """Within `controls`: those that a presentation hides."""
    return frame.secondary(
        "controls", horizontal=True, vertical_alignment="bottom", gap="medium", width="content"
    )


def side_by_side() -> DeltaGenerator:
    return st.container(horizontal=True, gap="small")


def show(figure: Figure, on_pick: Callable[[dict[str, Any]], None] | None = None) -> None:
    """`on_pick` gets the fields of a clicked mark."""
    options: dict[str, Any] = {}
    if on_pick:
        key = f"chart-{figure.name}"

        def picked() -> None:
            for mark in st.session_state[key]["selection"][PICK]:
                on_pick(mark)

        options = {"key": key, "on_select": picked, "selection_mode": PICK}
    st.vega_lite_chart(
        spec=figure.specification(), width="content", alt=figure.description, **options
    )


def footer(explanation: str, figures: Sequence[Figure], prefix: str) -> None:
    """`prefix` starts each file's name."""
    with frame.secondary("footer"):
        explain(explanation)
        with st.container(horizontal=True):
            for figure in figures:
                with st.popover(figure.description, icon=":material/download:"):
                    _downloads(figure, f"{prefix}-{figure.name}")


def explain(explanation: str) -> None:
    with st.expander("How to read this", icon=":material/help:"):
        st.markdown(explanation)


def _downloads(figure: Figure, stem: str) -> None:
    download("Data as CSV", partial(to_csv, figure.table), f"{stem}.csv", "text/csv")
    for suffix, mime in IMAGE_FORMATS.items():
        label = f"Figure as {suffix.upper()}"
        download(label, partial(figure.image, suffix), f"{stem}.{suffix}", mime)


def download(label: str, make: Callable[[], bytes], file_name: str, mime: str) -> None:
    """The file is made only when it is asked for."""
    st.download_button(label, make, file_name, mime, key=file_name, on_click="ignore")
