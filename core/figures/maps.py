"""What factor maps share: equal scales on both axes, and labels that do not overlap."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ..arrays import Floats
from . import marks, palette

LABEL_SIZE = 11
MARGIN = 1.12
XY = (alt.X("x:Q"), alt.Y("y:Q"))
_GAP = 4
_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))


@lru_cache(maxsize=8192)
def text_width(text: str, size: float = LABEL_SIZE) -> float:
    """Estimate a text's width in pixels, generously, for a sans-serif font."""

    def ems(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@%—":
            return 1.0
        if character in "iljtfr.,;:!'’ I":
            return 0.36
        return 0.74 if character.isupper() else 0.58

    return size * sum(map(ems, text))


def shorten(text: str, pixels: float, size: float = LABEL_SIZE) -> str:
    if text_width(text, size) <= pixels:
        return text
    text = text[: int(pixels)]
    while len(text) > 1 and text_width(f"{text}…", size) > pixels:
        text = text[:-1]
    return f"{text}…"


@dataclass(frozen=True)
class Frame:
    """A plot of `width` by `height` pixels, in which a pixel is `unit` on both axes."""

    centre: tuple[float, float]
    unit: float
    width: int
    height: int
    y_axis: alt.Axis | None = None

    @classmethod
    def around(cls, points: Floats, width: int, height: int) -> "Frame":
        low, high = points.min(axis=0), points.max(axis=0)
        unit = float(((high - low) / (width, height)).max()) * MARGIN or 1 / width
        x, y = (low + high) / 2
        return cls((float(x), float(y)), unit, width, height)

    def domain(self, axis: int) -> list[float]:
        half = self.unit * (self.width, self.height)[axis] / 2
        return [self.centre[axis] - half, self.centre[axis] + half]

    def position(self, x_title: str, y_title: str) -> list[Any]:
        """The encoding of the columns `x` and `y`."""
        x, y = (alt.Scale(domain=self.domain(axis), nice=False, zero=False) for axis in (0, 1))
        axis = alt.Axis(tickCount=5, grid=False)
        return [
            alt.X("x:Q", scale=x, title=x_title, axis=axis),
            alt.Y("y:Q", scale=y, title=y_title, axis=self.y_axis or axis),
        ]

    def points(self, table: pd.DataFrame, titles: Sequence[str], size: float) -> Any:
        """The map's points. Its other layers share their axes."""
        points = alt.Chart(table).mark_point(filled=True, size=size, opacity=0.7, cursor="pointer")
        return points.encode(*self.position(*titles))

    def plot(self, layers: Sequence[Any], title: str, subtitle: Any = "") -> Any:
        """Draw the layers over faint axes through the origin."""
        origin = alt.Chart(pd.DataFrame({"x": [0.0], "y": [0.0]})).mark_rule(
            opacity=0.25, clip=True
        )
        cross = [origin.encode(channel) for channel in XY]
        chart = marks.plot([*cross, *layers], self.width, self.height, title, subtitle)
        return chart.properties(usermeta={"equal_scales": True})

    def names(self, table: pd.DataFrame, tooltip: Sequence[Any]) -> list[Any]:
        """Write each `text` above its point, from the `zoom` that it needs; bold if `followed`."""
        # A name by the edge moves in, for as long as its point is in view.
        x = "scale('x', datum.x)"
        inside = f"clamp({x}, datum.half_width, width - datum.half_width) - {x}"
        zoom = f"{self.unit * 1.0001} * width / span(domain('x'))"
        halo, names = with_halo(
            table.assign(half_width=table["text"].map(text_width) / 2),
            dx=alt.expr(f"inrange({x}, [0, width]) ? {inside} : 0"),
            dy=-9,
            cursor="pointer",
            fontSize=alt.expr(f"datum.zoom <= {zoom} ? {LABEL_SIZE} : 0"),
            fontWeight=alt.expr("datum.followed ? 'bold' : 'normal'"),
        )
        return [halo, names.encode(tooltip)]

    def place(self, points: Floats, texts: Sequence[str], reach: int) -> pd.DataFrame:
        """Give each text, in order, the first free spot by its point; leave out the crowded.

        `reach` is how many pixels a text may stray. Returns the texts' centres `x` and `y`, the
        `text`, and its point, as `to_x` and `to_y`.
        """
        pixels = (points - self.centre) / self.unit
        limits = np.array([self.width, self.height]) / 2
        gaps = np.arange(_GAP, _GAP + reach + 1, 6)
        sides = np.tile(_SIDES, (len(gaps), 1))
        distances = (np.repeat(gaps, len(_SIDES)) / np.hypot(*sides.T))[:, None]
        taken, placed = np.hstack([pixels, np.ones_like(pixels)]), []
        for at, text in enumerate(texts):
            half = np.array([text_width(text) / 2, LABEL_SIZE * 0.55])
            spots = pixels[at] + sides * (half + distances)
            apart = np.abs(taken[:, :2] - spots[:, None]) >= taken[:, 2:] + half + 0.5
            free = apart.any(axis=2).all(axis=1) & (np.abs(spots) + half <= limits).all(axis=1)
            if free.any():
                taken = np.vstack([taken, [*spots[free.argmax()], *half]])
                x, y = spots[free.argmax()] * self.unit + self.centre
                placed.append((x, y, text, *points[at]))
        return pd.DataFrame(placed, columns=["x", "y", "text", "to_x", "to_y"])


def axis_titles(shares: Floats, axes: Iterable[int], of: str = "variance") -> list[str]:
    return [f"Axis {axis + 1} ({shares[axis]:.1%} of {of})" for axis in axes]


def layer(table: pd.DataFrame) -> Any:
    """A layer whose marks are at the table's `x` and `y`."""
    return alt.Chart(table).encode(*XY)


def with_halo(table: pd.DataFrame, **style: Any) -> list[Any]:
    """Two layers of `text`, the lower one an outline that keeps it legible over other marks."""
    labels, style = layer(table).encode(alt.Text("text:N")), {"fontSize": LABEL_SIZE, **style}
    outline = {"stroke": palette.PAPER, "strokeWidth": 3, "strokeJoin": "round", "opacity": 0.8}
    return [labels.mark_text(**style, **outline, aria=False), labels.mark_text(**style)]


def zoom_needed(pixels: Floats, texts: Sequence[str]) -> Floats:
    """For labels centred above their points, the zoom from which each overlaps no earlier one.

    Zooming only moves such labels apart, so one that has appeared never has to go again.
    """
    halves = np.array([text_width(text) / 2 + 1 for text in texts])
    across, down = (np.abs(own[:, None] - own).clip(1e-6) for own in pixels.T)
    apart = np.minimum((halves[:, None] + halves) / across, LABEL_SIZE / down)
    needed = np.zeros(len(texts))
    for at in range(1, len(texts)):
        clear = apart[at, :at]
        needed[at] = clear.max(initial=0, where=clear > needed[:at])
    return needed
