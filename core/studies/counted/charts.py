"""The kinds of attention, seed by seed."""

import altair as alt

from ...figures import marks
from ...figures.encodings import colour_by, tooltips
from ...figures.figure import Figure
from .result import VARIANTS, CountedResult

_HEIGHT, _WIDTHS = 280, {"perplexity": 250, "seconds": 150}
_SCORES = {"perplexity": "Held-out perplexity", "seconds": "Seconds of training"}


def spread(result: CountedResult, score: str) -> Figure:
    table = result.runs()
    order = [VARIANTS[name] for name in result.variants]
    is_main = score == "perplexity"
    base = alt.Chart(table.assign(attention=table["variant"].map(VARIANTS))).encode(
        alt.Y("attention:N", title="Attention", sort=order).axis(labelLimit=200, labels=is_main),
        colour_by("attention", list(VARIANTS.values())).legend(None),
    )
    scale = alt.Scale(zero=not is_main, padding=14 if is_main else 0)
    seeds = base.mark_circle(size=45, opacity=0.8).encode(
        alt.X(f"{score}:Q", title=_SCORES[score], scale=scale).axis(tickCount=4),
        alt.YOffset("seed:O", scale=alt.Scale(paddingOuter=1)),
        tooltips("attention:N", "seed:O", **{score: ",.2f"}),
    )
    means = base.mark_tick(size=32, thickness=2, opacity=1).encode(alt.X(f"mean({score}):Q"))
    subtitle = "A dot is a seed; a bar, their mean" if is_main else "Lower is better"
    chart = marks.plot([means, seeds], _WIDTHS[score], _HEIGHT, _SCORES[score], subtitle)
    kinds = "; ".join(order).lower()
    unigram = f" A unigram model scores {result.unigram_perplexity:,.0f}." if is_main else ""
    caption = (
        f"{_SCORES[score]} for each kind of attention, from the top: {kinds}. Each dot is a seed, "
        f"and each bar their mean. Lower is better.{unigram}"
    )
    return Figure(score, _SCORES[score], chart, table, caption)


def learning_curves(result: CountedResult) -> Figure:
    table = result.curves
    # The first steps are thousands of times worse, and would flatten the rest.
    late = table[table["step"] >= table["step"].max() / 10]
    lines = alt.Chart(late.assign(attention=late["variant"].map(VARIANTS))).encode(
        alt.X("step:Q", title="Training step").scale(nice=False).axis(tickCount=4),
        alt.Y("perplexity:Q", title="Perplexity (log scale)").scale(type="log", nice=False),
        colour_by("attention", list(VARIANTS.values()), orient="top-right", labelLimit=200),
        alt.Detail("seed:O"),
        tooltips("attention:N", "seed:O", "step:Q", perplexity=",.1f"),
    )
    titles = "During training", "On a sample of the held-out text"
    chart = marks.plot([lines.mark_line(strokeWidth=1.2)], 290, _HEIGHT, *titles)
    caption = (
        "Perplexity on a sample of the held-out text during training, with a line for each kind "
        "of attention and seed. The first tenth of the steps is left out."
    )
    return Figure("learning-curves", "Learning curves", chart, table, caption)
