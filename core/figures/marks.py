"""Marks and plots that look the same in every figure.

Give `encode` channels, as in `alt.X("layer:Q")`. For a bare string, Altair searches its whole
schema, which would take most of a screen's time.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import altair as alt

from . import palette
from .figure import PICK


def plot(layers: Sequence[Any], width: float, height: Any, title: str, subtitle: Any = "") -> Any:
    """Draw the layers over each other. `subtitle` is a line, or a list of lines."""
    heading = alt.Title(title, subtitle=subtitle) if subtitle else title
    return alt.layer(*layers, width=width, height=height, title=heading)


def clickable(marks: Any, *fields: str) -> Any:
    """A click reports these fields of the mark. Only a mark with a tooltip takes clicks."""
    # Altair would name the marks after their data, and a change of name resets a zoom.
    return marks.properties(name="clickable").add_params(_selection(fields))


@cache
def _selection(fields: tuple[str, ...]) -> alt.Parameter:
    """Panels share a selection only if it is the same object."""
    return alt.selection_point(name=PICK, fields=list(fields), toggle=False, clear=False)


def dots(base: Any, size: Any, **style: Any) -> Any:
    return base.mark_circle(size=size, opacity=1, **style)


def ring(base: Any, size: float = 200) -> Any:
    """Circle the best or the chosen."""
    return base.mark_point(size=size, stroke=palette.INK, strokeWidth=2, opacity=1)


def band(base: Any, low: str = "low", high: str = "high", **style: Any) -> Any:
    """Shade the interval between two columns."""
    return base.mark_area(**{"opacity": 0.18, **style}).encode(
        alt.Y(f"{low}:Q"), alt.Y2(f"{high}:Q")
    )
