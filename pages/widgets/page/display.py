"""The parts that every screen has: heading, figures, explanation and downloads."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.export.spreadsheet import to_csv
from core.figures import drawing
from core.figures.figure import IMAGE_FORMATS, Figure
from core.studies.result import Result
from core.studies.view import View

from . import charts, frame, text, write_up
from .charts import OnPick

ANSWER_WIDTH = 645
"""Of a main chart, in pixels, if something stands beside it."""
_MAX_SKIPPED = 20


class Page:
    """A screen that shows a result. Its lead sentence goes under the title, above any widgets."""

    def __init__(self, title: str) -> None:
        self._lead = heading(title)
        self._figures: list[Figure] = []

    def lead(self, *sentences: str) -> None:
        if sentences:
            with self._lead:
                text.lead(" ".join(sentences))

    def show(self, view: View, on_pick: OnPick | None = None, above: int | None = None) -> None:
        """Lay out a view in the usual way. A screen with a layout of its own uses the parts.

        If only so many figures stand `above` the warnings, the others follow them.
        """
        self.lead(*view.lead)
        self.row(first := view.figures[:above], on_pick)
        self.warn(view.warnings)
        text.small(*view.notes)
        for figure in view.figures[len(first) :]:
            self.draw(figure, on_pick)

    def warn(self, warnings: Sequence[str]) -> None:
        if warnings:
            text.callout(" ".join(warnings), "warning")

    def row(self, figures: Sequence[Figure], on_pick: OnPick | None = None) -> None:
        with side_by_side():
            for figure in figures:
                self.draw(figure, on_pick)
        if any(figure.zoom for figure in self._figures[-len(figures) :]):
            text.small("Zoomed in. Double-click a map to see all of it.")

    def draw(self, figure: Figure, on_pick: OnPick | None = None) -> None:
        """If the figure's marks are clickable, `on_pick` gets the fields of the one clicked."""
        self._figures.append(charts.draw(figure, on_pick))

    def finish(
        self,
        explanation: str,
        result: Result[Any] | None = None,
        *choices: str,
        shown: object = None,
    ) -> None:
        """Add the explanation, the result's methods, and downloads of every figure drawn.

        `choices` are sentences to add to every caption, and `shown` is the choices that the methods
        paragraph states. A screen of several results names no result.
        """
        prefix = result.id if result else "layerscope"
        with frame.secondary("footer"):
            if result:
                frame.this_run()["next-steps"] = st.container(horizontal=True), result
            explain(explanation)
            write_up.panel(result, self._figures, choices, shown)
            with st.container(horizontal=True):
                for figure in self._figures:
                    with st.popover(figure.description, icon=":material/download:"):
                        _downloads(figure, f"{prefix}-{figure.name}")


def heading(title: str) -> DeltaGenerator:
    """Draw a title, and return the place under it for the screen's lead sentence."""
    with st.container(gap="xxsmall"):
        st.title(title, anchor=False)
        return st.container()


def widget_row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom", gap="medium")


def optional_widgets() -> DeltaGenerator:
    """A part of a `widget_row` that a presentation hides."""
    return frame.secondary(
        "widgets", horizontal=True, vertical_alignment="bottom", gap="medium", width="content"
    )


def side_by_side() -> DeltaGenerator:
    return st.container(horizontal=True, gap="small")


def explain(explanation: str) -> None:
    with st.expander("How to read this", icon=":material/help:"):
        st.markdown(explanation)


def _downloads(figure: Figure, stem: str) -> None:
    download_csv("Data as CSV", lambda: figure.table, stem)
    for suffix, mime in IMAGE_FORMATS.items():
        label = f"Figure as {suffix.upper()}"
        download(label, partial(drawing.image, figure, suffix), f"{stem}.{suffix}", mime)
    for warning in figure.font_warnings:
        text.callout(warning, "warning")


def download(label: str, make: Callable[[], bytes], file_name: str, mime: str) -> None:
    """A download button. The file is made only when it is clicked."""
    st.download_button(label, make, file_name, mime, key=file_name, on_click="ignore")


def download_csv(label: str, make: Callable[[], pd.DataFrame], stem: str) -> None:
    download(label, lambda: to_csv(make()), f"{stem}.csv", "text/csv")


def show_skipped(skipped: Sequence[Mapping[str, Any]], name: str) -> None:
    """Each has a `row` and a `reason`."""
    text.small(*(f"Row {one['row']}: {one['reason']}" for one in skipped[:_MAX_SKIPPED]))
    if len(skipped) > _MAX_SKIPPED:
        label, table = f"Download all {len(skipped):,} as CSV", pd.DataFrame(skipped)
        download_csv(label, lambda: table, f"{name}-skipped")
