"""The four kinds of attention, seed by seed."""

import altair as alt

from ...figures import palette
from ...figures.chart import Chart
from ...figures.figure import Figure
from .result import VARIANTS, CountedResult

_HEIGHT = 280
_COLOURS = palette.scale(list(VARIANTS.values()))
_SCORES = {"perplexity": "Held-out perplexity", "seconds": "Seconds of training"}


def spread(result: CountedResult, score: str) -> Figure:
    table = result.runs()
    base = Chart(table.assign(attention=table["variant"].map(VARIANTS))).encode(
        x=alt.X("attention:N", title="Attention", sort=list(VARIANTS.values())).axis(labelAngle=0),
        color=alt.Color("attention:N", scale=_COLOURS, legend=None),
    )
    scale = alt.Scale(zero=score == "seconds", padding=0 if score == "seconds" else 14)
    seeds = base.mark_circle(size=45, opacity=0.8).encode(
        y=alt.Y(f"{score}:Q", title=_SCORES[score], scale=scale),
        xOffset=alt.XOffset("seed:O", scale=alt.Scale(paddingOuter=1)),
        tooltip=["attention:N", "seed:O", alt.Tooltip(f"{score}:Q", format=",.2f")],
    )
    means = base.mark_tick(size=44, thickness=2, opacity=1).encode(
        y=alt.Y(f"mean({score}):Q", title=_SCORES[score])
    )
    title = alt.Title(
        f"{_SCORES[score]}", subtitle="Lower is better. A dot is a seed; a bar, their mean"
    )
    chart = alt.layer(means, seeds).properties(width=272, height=_HEIGHT, title=title)
    return Figure(score, _SCORES[score], chart, table)


def learning_curves(result: CountedResult) -> Figure:
    table = result.curves
    # The first steps are thousands of times worse, and would flatten the rest.
    late = table[table["step"] >= table["step"].max() / 10]
    lines = (
        Chart(late.assign(attention=late["variant"].map(VARIANTS)))
        .mark_line(strokeWidth=1.2)
        .encode(
            x=alt.X("step:Q", title="Training step").scale(nice=False).axis(tickCount=4),
            y=alt.Y("perplexity:Q", title="Perplexity (log scale)").scale(
                type="log", nice=False, padding=8
            ),
            color=alt.Color("attention:N", scale=_COLOURS).legend(orient="top-right", title=None),
            detail="seed:O",
            tooltip=["attention:N", "seed:O", "step:Q", alt.Tooltip("perplexity:Q", format=",.1f")],
        )
    )
    title = alt.Title("During training", subtitle="On a sample of the held-out text")
    chart = lines.properties(width=290, height=_HEIGHT, title=title)
    return Figure("learning-curves", "Learning curves", chart, table)
