"""How often each layer's nearest neighbours share a word's label."""

import altair as alt

from ....figures import captions, palette
from ....figures.chart import Chart, layered
from ....figures.encodings import layer_table
from ....figures.figure import Figure
from ....measures.effort import NEIGHBOURS
from ....measures.stack import Cut
from ..result import LayersResult
from .quality import DOTTED, HEIGHT, SOLID, WIDTH, lines


def neighbours_by_layer(result: LayersResult, cut: Cut) -> Figure:
    scores = result.neighbours
    columns = {name: scores[name] for name in ("agreement", "low", "high", "chance")}
    table = layer_table(cut).assign(**columns, best_or_tied=scores["tied"])
    shuffled = "Shuffled within each word" if result.labels_are_senses else "Shuffled labels"
    series = {
        "Neighbour agreement": (scores["agreement"], palette.INK, SOLID),
        shuffled: (scores["chance"], palette.NEUTRAL, DOTTED),
    }
    base = Chart(table).encode(x="layer:Q")
    numbers = [alt.Tooltip(f"{name}:Q", format=".4f") for name in columns]
    chart = layered(
        base.mark_area(color=palette.INK, opacity=0.18).encode(y="low:Q", y2="high:Q"),
        lines(result, series, f"Share of neighbours with the {result.unit}'s label"),
        base.transform_filter(alt.datum.best_or_tied)
        .mark_point(size=190, stroke=palette.INK, strokeWidth=1.5, opacity=1)
        .encode(y="agreement:Q"),
        base.mark_circle(size=70, opacity=1).encode(
            y="agreement:Q",
            fill=alt.Fill("colour:N", scale=None),
            tooltip=["layer:Q", "group:N", *numbers],
        ),
    )
    title = alt.Title(
        f"Do a {result.unit}'s neighbours share its label?",
        subtitle="Band: 95% interval. Rings: best or tied",
    )
    sized = chart.properties(width=WIDTH, height=HEIGHT, title=title)
    caption = (
        f"Neighbour agreement by layer: the share of a {result.unit}'s {NEIGHBOURS} nearest "
        "neighbours that have its label. Band: 95% interval. Rings: the best layer, and those "
        f"tied with it. Dotted baseline: {shuffled.lower()}. Colours: {captions.groups_of(cut)}."
    )
    return Figure("neighbours", "Neighbour agreement", sized, table.drop(columns="colour"), caption)
