"""How training went, and the attention inside one generated passage."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ....arrays import Floats
from ....figures import marks, palette
from ....figures.encodings import colour_by, named_rows, tooltips
from ....figures.figure import Figure
from ....measures.association import MEASURES
from ..result import AttentionResult
from ..settings import WINDOWS

_STEP = alt.X(
    "step:Q",
    title="Training step",
    axis=alt.Axis(tickCount=3, format=",d"),
    scale=alt.Scale(nice=False, padding=4),
)
_POINT = alt.OverlayMarkDef(size=22)


def learning_curves(result: AttentionResult) -> Figure:
    curve = result.curve
    series = ["Training text", "Held-out text", "Unigram baseline"]
    colour = colour_by("series", series, [palette.HIGHLIGHT, palette.ACCENT, palette.NEUTRAL])

    def panel(title: str, columns: list[Any], scale: dict[str, Any], axis: dict[str, Any]) -> Any:
        lines = dict(zip(series, columns, strict=True))
        table = pd.DataFrame({"step": curve["step"], **lines}).melt("step", var_name="series")
        y = alt.Y("value:Q", title=title, scale=scale, axis=axis)
        line = alt.Tooltip("series:N", title="line")
        tooltip = tooltips(line, "step:Q", alt.Tooltip("value:Q", title=title, format=".4f"))
        chart = alt.Chart(table.dropna(), width=140, height=280).mark_line(point=_POINT)
        return chart.encode(_STEP, y, colour, tooltip)

    perplexities = [curve["perplexity"], curve["unigram_perplexity"]]
    accuracies = [np.nan, curve["accuracy"], curve["unigram_accuracy"]]
    losses, log = (
        [curve["loss"], *map(np.log, perplexities)],
        {"type": "log", "nice": False, "padding": 8},
    )
    subtitle = f"Held-out scores on {int(curve['scored_tokens'][0]):,} tokens"
    chart = alt.concat(
        panel("Loss, in nats per token", losses, {"zero": False}, {}),
        panel("Perplexity (log scale)", [np.nan, *perplexities], log, {"format": ",d"}),
        panel("Next-word accuracy", accuracies, {}, {"format": ".0%", "tickCount": 5}),
        columns=3,
        spacing=12,
        title=alt.Title("Did it learn?", subtitle=subtitle),
    )
    caption = (
        "Loss, perplexity and next-word accuracy during training, on held-out text; the loss also "
        "on training text. The baseline is an add-one unigram model."
    )
    return Figure("learning-curves", "Learning curves", chart, curve, caption)


def drift(result: AttentionResult, measure: str) -> Figure:
    table = result.drift[result.drift["measure"] == measure]
    lines = alt.Chart(table).encode(
        _STEP,
        alt.Y("r:Q", title=MEASURES[measure], scale=alt.Scale(zero=False)),
        colour_by("window", WINDOWS, title="Window", titleOrient="left"),
        tooltips("window:N", "step:Q", r=".4f"),
    )
    title = "Which counts does attention follow?"
    subtitle = f"On {result.facts['sample_tokens']:,} tokens; step 0 is the untrained model"
    chart = marks.plot([lines.mark_line(point=_POINT)], 340, 280, title, subtitle)
    caption = (
        f"{MEASURES[measure]} between attention and co-occurrence counts during training, with a "
        "line for each window. Step 0, the untrained model, is the baseline."
    )
    return Figure(f"{measure}-in-training", "Correlation in training", chart, table, caption)


def attention_matrix(passage: list[str], attention: Floats, head: int | None) -> Figure:
    """`attention` is (heads, queries, keys), over the last tokens of the `passage`."""
    weights = attention.mean(axis=0) if head is None else attention[head]
    tokens = passage[-len(weights) :]
    names, y = named_rows(tokens, "Query: the word that attends", 90)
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
    across = y["axis"].to_dict() | {"title": "Key: the word attended to", "labelAngle": -50}
    shades = alt.Scale(domain=[0, 0.1, 0.4, 1], range=list(palette.SEQUENTIAL))
    cells = alt.Chart(
        table.assign(row=np.take(names, queries), column=np.take(names, keys))
    ).encode(
        alt.X("column:O", axis=across),
        y,
        alt.Color("attention:Q", scale=shades, title="Attention"),
        tooltips("query:N", "key:N", attention=".4f"),
    )
    side, title = max(380, 12 * len(tokens)), f"Attention within the last {len(tokens)} tokens"
    chart = marks.plot([cells.mark_rect()], side, side, title).properties(
        usermeta={"least_width": side}
    )
    caption = (
        f"{title}. Each row shows how one token of a generated passage shares its attention among "
        "itself and the tokens before it."
    )
    return Figure("attention-matrix", "Attention matrix", chart, table, caption)
