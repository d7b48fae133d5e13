"""The scores of a trained translator's layers."""

import altair as alt

from ...figures import grids, palette
from ...figures.chart import Chart
from ...figures.figure import Figure
from .result import STACKS, AblationResult

_WIDTH = 290
SCORES = {
    "cost": ("Loss increase without the layer", "Dev loss increase, nats per token"),
    "likeness": ("CKA with the previous layer", "Unbiased CKA"),
    "variation": ("Variation between tokens", "Share of squared length"),
}


def by_layer(result: AblationResult, score: str) -> Figure:
    table, (title, unit) = result.layers(), SCORES[score]
    base = Chart(table).encode(
        alt.X(**grids.numbered_axis("layer", "Layer", int(table["layer"].max()), _WIDTH)),
        color=alt.Color("half:N", scale=palette.scale(STACKS)).legend(orient="bottom", title=None),
    )
    trained = base.mark_line(point=alt.OverlayMarkDef(size=28)).encode(
        y=alt.Y(f"{score}:Q", title=unit, scale=alt.Scale(zero=score != "likeness")),
        tooltip=[
            alt.Tooltip("half:N", title="in the"),
            "layer:Q",
            alt.Tooltip(f"{score}:Q", title=unit, format=".4f"),
        ],
    )
    marks = [trained]
    baseline = f"With the wrong source sentence: {result.wrong_source_increase:.2f}"
    if score != "cost":
        dashed = base.mark_line(strokeDash=[4, 3], strokeWidth=1.2)
        marks.insert(0, dashed.encode(y=alt.Y(f"untrained_{score}:Q", title=unit)))
        baseline = "Dashed: the same model before training"
    sized = {"width": _WIDTH, "height": 190, "title": alt.Title(title, subtitle=baseline)}
    return Figure(score, title, alt.layer(*marks).properties(**sized), table)
