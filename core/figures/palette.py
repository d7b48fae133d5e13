"""Every colour in the figures. All are safe for colour-blind readers, on light and on dark."""

from collections.abc import Sequence
from itertools import cycle, islice

import altair as alt
import numpy as np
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
PAPER = (
    "#FFFFFE"  # White in a file. The app's style sheet finds it, and gives it the page's colour.
)
ACCENT = "#2B87C8"
SEQUENTIAL = ("#F3F7FB", "#9CC3E0", "#3A7CB8", "#0B2F5E")
NO_LABEL = "(no label)"


def repeated(values: Sequence[str], count: int) -> list[str]:
    return list(islice(cycle(values), count))


def scale(names: Sequence[str], values: Sequence[str] = CATEGORIES) -> alt.Scale:
    return alt.Scale(domain=list(names), range=repeated(values, len(names)))


def label_colours(labels: Sequence[str], with_unlabelled: bool) -> dict[str, str]:
    colours = dict(zip(labels, cycle(CATEGORIES + _MORE_LABELS)))
    return colours | ({NO_LABEL: NEUTRAL if labels else ACCENT} if with_unlabelled else {})


def shades(low: float, high: float) -> alt.Scale:
    """The colour scale of a heatmap, from light at `low` to dark at `high`."""
    domain = np.linspace(low, high, len(SEQUENTIAL)).tolist()
    return alt.Scale(domain=domain, range=list(SEQUENTIAL), clamp=True)


def text_on_shades(values: pd.Series, low: float, high: float) -> np.ndarray:
    """Black or white for each cell of a heatmap, whichever reads better on its shade."""
    return np.where(values > (low + high) / 2, "#FFFFFF", "#111111")


def text_on(colour: str) -> str:
    """Black or white, whichever reads better on a colour."""
    red, green, blue = bytes.fromhex(colour[1:])
    return "#111111" if 0.299 * red + 0.587 * green + 0.114 * blue > 135 else "#FFFFFF"
