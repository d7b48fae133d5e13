"""How training went, and the attention inside one generated passage."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ....arrays import Floats
from ....figures import maps, palette
from ....figures.chart import Chart, in_panels
from ....figures.figure import Figure
from ....measures.association import MEASURES
from ..result import AttentionResult
from ..settings import WINDOWS

_STEP = (
    alt.X("step:Q", title="Training step")
    .axis(tickCount=3, format=",d")
    .scale(nice=False, padding=4)
)


def learning_curves(result: AttentionResult) -> Figure:
    curve = result.curve
    series = ["Training text", "Held-out text", "Unigram baseline"]
    colours = palette.scale(series, [palette.CATEGORIES[1], palette.ACCENT, palette.NEUTRAL])

    def panel(title: str, columns: list[Any], scale: alt.Scale, axis: alt.Axis) -> Any:
        lines = dict(zip(series, columns, strict=True))
        table = pd.DataFrame({"step": curve["step"], **lines}).melt("step", var_name="series")
        base = Chart(table.dropna()).encode(
            _STEP,
            y=alt.Y("value:Q", title=title, scale=scale, axis=axis),
            color=alt.Color("series:N", scale=colours).legend(orient="bottom", title=None),
            tooltip=["series:N", "step:Q", alt.Tooltip("value:Q", title=title, format=".4f")],
        )
        return base.mark_line(point=alt.OverlayMarkDef(size=22)).properties(width=140, height=280)

    perplexities = [curve["perplexity"], curve["unigram_perplexity"]]
    accuracies = [np.nan, curve["accuracy"], curve["unigram_accuracy"]]
    chart = in_panels(
        panel(
            "Loss, in nats per token",
            [curve["loss"], *map(np.log, perplexities)],
            alt.Scale(zero=False),
            alt.Axis(),
        ),
        panel(
            "Perplexity (log scale)",
            [np.nan, *perplexities],
            alt.Scale(type="log", nice=False, padding=8),
            alt.Axis(format=",d"),
        ),
        panel("Next-word accuracy", accuracies, alt.Scale(), alt.Axis(format=".0%", tickCount=5)),
        spacing=12,
    )
    subtitle = f"Held-out scores on {int(curve['scored_tokens'][0]):,} tokens"
    titled = chart.properties(title=alt.Title("Did it learn?", subtitle=subtitle))
    return Figure("learning-curves", "Learning curves", titled, curve)


def drift(result: AttentionResult, measure: str) -> Figure:
    table = result.drift[result.drift["measure"] == measure]
    colours = alt.Scale(domain=list(WINDOWS), range=list(palette.CATEGORIES[: len(WINDOWS)]))
    chart = (
        Chart(table)
        .mark_line(point=alt.OverlayMarkDef(size=22))
        .encode(
            _STEP,
            y=alt.Y("r:Q", title=MEASURES[measure], scale=alt.Scale(zero=False)),
            color=alt.Color("window:N", scale=colours).legend(
                orient="bottom", title="Window", titleOrient="left"
            ),
            tooltip=["window:N", "step:Q", alt.Tooltip("r:Q", format=".4f")],
        )
    )
    subtitle = f"On {result.facts['sample_tokens']:,} tokens; step 0 is the untrained model"
    title = alt.Title("Which counts does attention follow?", subtitle=subtitle)
    sized = chart.properties(width=340, height=280, title=title)
    return Figure(f"{measure}-in-training", "Correlation in training", sized, table)


def attention_matrix(passage: list[str], attention: Floats, head: int | None) -> Figure:
    """`attention` is (heads, queries, keys), over the last tokens of the `passage`."""
    weights = attention.mean(axis=0) if head is None else attention[head]
    tokens = passage[-len(weights) :]
    names = np.array([f"{at:03}{maps.shorten(token, 90)}" for at, token in enumerate(tokens)])
    queries, keys = np.tril_indices(len(weights))
    table = pd.DataFrame(
        {
            "query": [tokens[at] for at in queries],
            "key": [tokens[at] for at in keys],
            "query_position": queries + 1,
            "key_position": keys + 1,
            "attention": weights[queries, keys],
        }
    )
    axis: dict[str, Any] = {
        "labelExpr": "slice(datum.label, 3)",
        "labelOpacity": 1,
        "labelOverlap": False,
    }
    shades = alt.Scale(domain=[0, 0.1, 0.4, 1], range=list(palette.SEQUENTIAL))
    side = max(380, 12 * len(tokens))
    chart = (
        Chart(table.assign(row=names[queries], column=names[keys]))
        .mark_rect()
        .encode(
            x=alt.X("column:O", title="Key: the word attended to").axis(labelAngle=-50, **axis),
            y=alt.Y("row:O", title="Query: the word that attends").axis(**axis),
            color=alt.Color("attention:Q", scale=shades, title="Attention"),
            tooltip=["query:N", "key:N", alt.Tooltip("attention:Q", format=".4f")],
        )
        .properties(
            width=side, height=side, title=f"Attention within the last {len(tokens)} tokens"
        )
    )
    return Figure("attention-matrix", "Attention matrix", chart, table)
