"""What factor maps share: equal scales on both axes, and labels that do not overlap."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ..arrays import Floats
from . import palette
from .chart import Chart

LABEL_SIZE = 11
MARGIN = 1.12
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

    def position(self, x_title: str, y_title: str) -> dict[str, Any]:
        """The encoding of the columns `x` and `y`."""
        scales = [alt.Scale(domain=self.domain(axis), nice=False, zero=False) for axis in (0, 1)]
        axis = alt.Axis(tickCount=5, grid=False)
        return {
            "x": alt.X("x:Q", scale=scales[0], title=x_title, axis=axis),
            "y": alt.Y("y:Q", scale=scales[1], title=y_title, axis=self.y_axis or axis),
        }

    def cross(self) -> Any:
        """Faint axes through the origin."""
        origin = Chart(pd.DataFrame({"x": [0.0], "y": [0.0]}))
        line = origin.mark_rule(opacity=0.25, clip=True)
        return line.encode(x="x:Q") + line.encode(y="y:Q")

    def place(
        self,
        points: Floats,
        texts: Sequence[str],
        most: int,
        reach: int = 0,
        marks: Floats | None = None,
    ) -> pd.DataFrame:
        """Give each text, in order, the first free spot by its point; leave out the crowded.

        `reach` is how many pixels a text may stray. It covers none of the `marks`, each an x, a y
        and a radius in pixels. Returns the texts' centres `x` and `y`, the `text`, and `at`, its
        position in `texts`.
        """
        pixels = (points - self.centre) / self.unit
        limits = np.array([self.width, self.height]) / 2
        gaps = np.arange(_GAP, _GAP + reach + 1, 6)
        sides = np.tile(_SIDES, (len(gaps), 1))
        distances = (np.repeat(gaps, len(_SIDES)) / np.hypot(*sides.T))[:, None]
        # Texts that stray would cover other points, so those count as taken.
        taken = np.hstack([pixels, np.ones_like(pixels)]) if reach else np.empty((0, 4))
        if marks is not None:
            centres = (marks[:, :2] - self.centre) / self.unit
            taken = np.vstack([taken, np.hstack([centres, marks[:, [2, 2]]])])
        placed: list[tuple[float, float, str, int]] = []
        for at, text in enumerate(texts):
            half = np.array([text_width(text) / 2, LABEL_SIZE * 0.55])
            spots = pixels[at] + sides * (half + distances)
            apart = np.abs(taken[:, :2] - spots[:, None]) >= taken[:, 2:] + half + 0.5
            free = apart.any(axis=2).all(axis=1) & (np.abs(spots) + half <= limits).all(axis=1)
            if free.any() and len(placed) < most:
                taken = np.vstack([taken, [*spots[free.argmax()], *half]])
                x, y = spots[free.argmax()] * self.unit + self.centre
                placed.append((x, y, text, at))
        return pd.DataFrame(placed, columns=["x", "y", "text", "at"]).astype({"at": int})


def label_marks(placed: pd.DataFrame, **style: Any) -> Any:
    marks = Chart(placed).mark_text(fontSize=LABEL_SIZE, baseline="middle", **style)
    return marks.encode(x="x:Q", y="y:Q", text="text:N")


def with_halo(labels: Any, **style: Any) -> list[Any]:
    """Two layers of text, the lower one an outline that keeps it legible over other marks."""
    outline = {"stroke": palette.PAPER, "strokeWidth": 3, "strokeJoin": "round", "opacity": 0.8}
    return [labels.mark_text(**style, **outline, aria=False), labels.mark_text(**style)]


def zoom_needed(frame: Frame, points: Floats, texts: Sequence[str]) -> Floats:
    """For labels centred above their points, the zoom from which each overlaps no earlier one.

    Zooming only moves such labels apart, so one that has appeared never has to go again.
    """
    pixels = points / frame.unit
    halves = np.array([text_width(text) / 2 + 1 for text in texts])
    across, down = (np.abs(own[:, None] - own).clip(1e-6) for own in pixels.T)
    apart = np.minimum((halves[:, None] + halves) / across, LABEL_SIZE / down)
    needed = np.ones(len(texts))
    for at in range(1, len(texts)):
        clear = apart[at, :at]
        needed[at] = clear.max(initial=1, where=clear > needed[:at])
    return needed
