"""Every colour in the figures. All are safe for colour-blind readers, on light and on dark."""

from collections.abc import Sequence
from itertools import cycle, islice
from typing import Any

import altair as alt
import pandas as pd

# Okabe and Ito's colours, for labels and for series.
CATEGORIES = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#B8A900")
# Paul Tol's muted colours, for layer groups, so that a group is never taken for a label. His
# indigo is lightened to show on dark.
GROUPS = (
    "#AA4499",
    "#44AA99",
    "#999933",
    "#CC6677",
    "#6F63C4",
    "#88CCEE",
    "#DDCC77",
    "#117733",
    "#882255",
)
_MORE_LABELS = ("#7B52AB", "#8C564B", "#5C7F8A")  # Less distinct, so their shapes matter more.
SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down")
NEUTRAL = "#8A8F98"
INK = "currentColor"
# White in a file. The app's style sheet finds it, and gives it the page's colour.
PAPER = "#FFFFFE"
ACCENT, HIGHLIGHT = "#2B87C8", CATEGORIES[1]
SEQUENTIAL = ("#F3F7FB", "#9CC3E0", "#3A7CB8", "#0B2F5E")
NO_LABEL = "(no label)"


def repeated(values: Sequence[Any], count: int) -> list[Any]:
    return list(islice(cycle(values), count))


def scale(names: Sequence[Any], values: Sequence[Any] = CATEGORIES) -> alt.Scale:
    return alt.Scale(domain=list(names), range=repeated(values, len(names)))


def label_colours(labels: Sequence[str], with_unlabelled: bool) -> dict[str, str]:
    colours = dict(zip(labels, cycle(CATEGORIES + _MORE_LABELS)))
    return colours | ({NO_LABEL: NEUTRAL if labels else ACCENT} if with_unlabelled else {})


def limits(values: pd.Series, least_range: float = 1e-6) -> tuple[float, float]:
    """The values at the light and the dark end of a heatmap's colours."""
    low, high = (values.min(), values.max()) if values.notna().any() else (0, 1)
    return float(min(low, high - least_range)), float(high)


def text_on(colour: str) -> str:
    """Black or white, whichever reads better on a colour."""
    red, green, blue = bytes.fromhex(colour[1:])
    return "#111111" if 0.299 * red + 0.587 * green + 0.114 * blue > 135 else "#FFFFFF"
