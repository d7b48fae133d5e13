"""What each layer of a model costs to remove, and how like its input it is."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ..arrays import Floats
from ..measures.ranks import spearman_noise
from ..measures.redundancy import rank_correlation
from . import grids, marks, palette
from .encodings import DASHED, colour_by, layer_axis, tooltips
from .figure import Figure

SCORES = {
    "loss_increase": ("Loss increase without the layer", "Nats per token"),
    "block_influence": ("Block influence", "1 − cosine"),
    "cka": ("CKA with the previous layer", "Unbiased CKA"),
    "variation": ("Variation between tokens", "Share of squared length"),
}
CAPTIONS = {
    "loss_increase": "Rise in loss when each layer alone is left out, in nats per token. The scale "
    "is logarithmic above 0.01, and 0 is the whole model.",
    "block_influence": "Block influence of each layer: 1 − the cosine between its input and its "
    "output, averaged over tokens. A layer that changes nothing has 0.",
    "cka": "Unbiased centred kernel alignment (CKA) between each layer's input and its output. A "
    "layer that changes nothing has 1.",
    "variation": "The share of the squared length of each layer's vectors that differs between "
    "tokens. A layer that gives every token the same vector has 0.",
}
_WIDTH, _HEIGHT = 280, 190
_LINEAR_BELOW = 0.01  # The first layer often costs a hundred times as much as a middle one.
_TICKS = (-0.1, -0.01, 0, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30)


def by_layer(
    table: pd.DataFrame, score: str, subtitle: str, series: Sequence[str] = (), unit: str = ""
) -> Any:
    """Plot one of the `SCORES`, from the column of that name, against `layer`.

    A column `untrained_SCORE` is dashed, and `low` and `high` are a band around the loss increase.
    If there are several `series`, the column `series` names each row's.
    """
    title, unit = SCORES[score][0], unit or SCORES[score][1]
    y = alt.Y(f"{score}:Q", title=unit, scale=alt.Scale(zero=False))
    if score in ("loss_increase", "block_influence"):
        scale = alt.Scale(type="symlog", constant=_LINEAR_BELOW, nice=False, zero=True)
        axis = alt.Axis(values=list(_TICKS), format="~r")
        y = alt.Y(f"{score}:Q", title=f"{unit} (log scale)", scale=scale, axis=axis)
    colour = colour_by("series", series) if series else alt.ColorValue(palette.ACCENT)
    base = alt.Chart(table).encode(layer_axis(grids.up_to(table["layer"].max())), colour)
    tooltip = tooltips("layer:Q", alt.Tooltip(f"{score}:Q", title=unit, format=".4f"))
    layers = [base.mark_line(point=alt.OverlayMarkDef(size=28)).encode(y, tooltip)]
    if score == "loss_increase":
        layers.append(alt.Chart(pd.DataFrame({score: [0.0]})).mark_rule(opacity=0.4).encode(y))
    if score == "loss_increase" and "low" in table:
        layers.append(marks.band(base))
    if f"untrained_{score}" in table:
        dashed = base.mark_line(strokeDash=DASHED, strokeWidth=1.2)
        layers.append(dashed.encode(alt.Y(f"untrained_{score}:Q")))
    return marks.plot(layers, _WIDTH, _HEIGHT, title, subtitle)


def distance_heatmap(distance: Floats, name: str = "angular-distance") -> Figure:
    """`distance` is that of `measures.redundancy`. Each length's closest run is outlined."""
    before, after = np.triu_indices(len(distance), 1)
    table = pd.DataFrame({"first_layer": before + 1, "layers": after - before})
    table["distance"], depth = distance[before, after], len(distance) - 1
    width, height = min(620, 44 * depth), min(260, 30 * depth)
    position = (
        grids.numbered(alt.X, "first_layer", "First layer", grids.up_to(depth)),
        grids.numbered(alt.Y, "layers", "Number of layers", grids.up_to(depth)),
    )
    first = alt.Tooltip("first_layer:Q", title="first layer")
    channels = [*position, tooltips(first, "layers:Q", distance=".4f")]
    cells, numbers = grids.shaded(table, channels, "distance", ".2f", height)
    closest = grids.outlined(table.loc[table.groupby("layers")["distance"].idxmin()], position)
    title = "Angular distance across adjacent layers"
    subtitle = "Unrelated vectors give 0.5. Outlined: the least"
    chart = marks.plot([cells, closest, numbers], width, height, title, subtitle)
    caption = (
        "Angular distance between the input and the output of each block of adjacent layers: their "
        "angle over π, averaged over tokens. Unrelated vectors give 0.5. Outlined: the least for "
        "each number of layers."
    )
    return Figure(name, "Angular distance", chart, table, caption)


def correlations(table: pd.DataFrame) -> tuple[float, float]:
    """Spearman's ρ of the loss increase with block influence, and with 1 - CKA."""
    costs = table["loss_increase"].to_numpy()
    influence, cka = table["block_influence"].to_numpy(), table["cka"].to_numpy()
    return rank_correlation(influence, costs), rank_correlation(-cka, costs)


def how_well_predicted(table: pd.DataFrame) -> str:
    """Say how well similarity orders some layers by their cost."""
    influence, cka = correlations(table)
    if len(table) < 4 or np.isnan([influence, cka]).any():
        return "There are too few layers to say whether similarity predicts their cost."
    noise = spearman_noise(len(table))
    verdict = "partly predicts" if max(influence, cka) > noise else "does not clearly predict"
    return (
        f"Similarity {verdict} which layers matter most: the rank correlation is "
        f"{influence:.2f} for block influence and {cka:.2f} for 1 − CKA, where chance gives "
        f"0 ± {noise:.2f}."
    )
