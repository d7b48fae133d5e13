"""The kinds of attention, seed by seed."""

import altair as alt

from ...figures import palette
from ...figures.chart import Chart, layered
from ...figures.figure import Figure
from .result import VARIANTS, CountedResult

_HEIGHT, _WIDTHS = 280, {"perplexity": 250, "seconds": 150}
_COLOURS = palette.scale(list(VARIANTS.values()))
_SCORES = {"perplexity": "Held-out perplexity", "seconds": "Seconds of training"}


def spread(result: CountedResult, score: str) -> Figure:
    table = result.runs()
    order = [VARIANTS[name] for name in result.variants]
    axis = alt.Axis(labelLimit=200, labels=score == "perplexity")
    base = Chart(table.assign(attention=table["variant"].map(VARIANTS))).encode(
        y=alt.Y("attention:N", title="Attention", sort=order, axis=axis),
        color=alt.Color("attention:N", scale=_COLOURS, legend=None),
    )
    scale = alt.Scale(zero=score == "seconds", padding=0 if score == "seconds" else 14)
    seeds = base.mark_circle(size=45, opacity=0.8).encode(
        x=alt.X(f"{score}:Q", title=_SCORES[score], scale=scale).axis(tickCount=4),
        yOffset=alt.YOffset("seed:O", scale=alt.Scale(paddingOuter=1)),
        tooltip=["attention:N", "seed:O", alt.Tooltip(f"{score}:Q", format=",.2f")],
    )
    means = base.mark_tick(size=32, thickness=2, opacity=1).encode(
        x=alt.X(f"mean({score}):Q", title=_SCORES[score])
    )
    subtitle = "A dot is a seed; a bar, their mean" if score == "perplexity" else "Lower is better"
    title = alt.Title(_SCORES[score], subtitle=subtitle)
    chart = layered(means, seeds).properties(width=_WIDTHS[score], height=_HEIGHT, title=title)
    kinds = "; ".join(order).lower()
    unigram = f" A unigram model scores {result.unigram_perplexity:,.0f}."
    unigram = unigram if score == "perplexity" else ""
    caption = (
        f"{_SCORES[score]} for each kind of attention, from the top: {kinds}. Each dot is a seed, "
        f"and each bar their mean. Lower is better.{unigram}"
    )
    return Figure(score, _SCORES[score], chart, table, caption)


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
            color=alt.Color("attention:N", scale=_COLOURS).legend(
                orient="top-right", title=None, labelLimit=200
            ),
            detail="seed:O",
            tooltip=["attention:N", "seed:O", "step:Q", alt.Tooltip("perplexity:Q", format=",.1f")],
        )
    )
    title = alt.Title("During training", subtitle="On a sample of the held-out text")
    chart = lines.properties(width=290, height=_HEIGHT, title=title)
    caption = (
        "Perplexity on a sample of the held-out text during training, with a line for each kind "
        "of attention and seed. The first tenth of the steps is left out."
    )
    return Figure("learning-curves", "Learning curves", chart, table, caption)
