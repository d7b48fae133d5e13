"""The layers of a trained cell."""

from dataclasses import replace

import altair as alt

from ...charts import grids, palette
from ...charts.chart import Chart
from ...charts.dendrogram import dendrogram
from ...charts.figure import Figure
from ...charts.heatmaps import similarity_heatmap
from ...measures import groups
from .result import HALVES, InsideResult

_WIDTH = 290
SCORES = {
    "cost": ("Cost of leaving it out", "Rise in dev loss, nats a piece"),
    "likeness": ("Likeness to the layer before", "Unbiased RV"),
    "variation": ("Variation between pieces", "Share of squared length"),
}


def stack(result: InsideResult, half: str, measure: str, linkage: str) -> list[Figure]:
    """The Layers study's heatmap and dendrogram."""
    own = result.halves[half]
    cut = own.cut(linkage)
    height = groups.height_for(own.dendrograms[linkage], len(cut.groups))
    figures = [similarity_heatmap(own, measure, cut, 338), dendrogram(own, cut, height)]
    return [replace(figure, name=f"{half}-{figure.name}") for figure in figures]


def by_layer(result: InsideResult, score: str) -> Figure:
    table, (title, unit) = result.layers(), SCORES[score]
    base = Chart(table).encode(
        alt.X(**grids.numbered_axis("layer", "Layer", int(table["layer"].max()), _WIDTH)),
        color=alt.Color("half:N", scale=palette.scale(HALVES)).legend(orient="bottom", title=None),
    )
    trained = base.mark_line(point=alt.OverlayMarkDef(size=28)).encode(
        y=alt.Y(f"{score}:Q", title=unit, scale=alt.Scale(zero=score != "likeness")),
        tooltip=["half:N", "layer:Q", alt.Tooltip(f"{score}:Q", format=".4f")],
    )
    marks, control = [trained], f"The wrong source sentence costs {result.source_cost:.2f}"
    if score != "cost":
        broken = base.mark_line(strokeDash=[4, 3], strokeWidth=1.2)
        marks.insert(0, broken.encode(y=alt.Y(f"untrained_{score}:Q", title=unit)))
        control = "Broken: the same model before training"
    sized = {"width": _WIDTH, "height": 190, "title": alt.Title(title, subtitle=control)}
    return Figure(score, title, alt.layer(*marks).properties(**sized), table)
