"""Two designs side by side: how they trained, and whether their difference is more than noise."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ....arrays import Floats
from ....figures import palette
from ....figures.chart import Chart, layered
from ....figures.encodings import legend_below
from ....figures.figure import Figure
from ..analysis.noise import Difference
from ..result import DepthResult

_WIDTH, _HEIGHT = 440, 270


def learning_curves(result: DepthResult, designs: Mapping[str, pd.DataFrame]) -> Figure:
    """`designs` gives the models, one for each seed, under each name."""
    curves = {record["key"]: record.get("curve", []) for record in result.records}
    table = pd.DataFrame(
        {
            "cell": name,
            "seed": seed,
            "step": evaluation["step"],
            "text": text,
            "loss": evaluation[field],
        }
        for name, cells in designs.items()
        for key, seed in zip(cells["key"], cells["seed"], strict=True)
        for evaluation in curves[key]
        for text, field in (("dev", "dev_loss"), ("training", "loss"))
    )
    below = legend_below(symbolStrokeColor=palette.INK)
    base = Chart(table).encode(
        x=alt.X("step:Q", title="Training step"),
        y=alt.Y("loss:Q", title="Loss, in nats per token", scale=alt.Scale(zero=False)),
        color=alt.Color("cell:N", scale=palette.scale(list(designs))).legend(
            orient="bottom", title=None
        ),
    )
    dash = alt.StrokeDash("text:N", scale=alt.Scale(range=[[1, 0], [3, 3]]), legend=below)
    tooltip: list[Any] = [
        alt.Tooltip("cell:N", title="model"),
        "seed:Q",
        "step:Q",
        "text:N",
        alt.Tooltip("loss:Q", format=".4f"),
    ]
    chart = layered(
        base.mark_line(strokeWidth=1.5).encode(strokeDash=dash, detail="seed:N"),
        base.mark_circle(size=18).encode(tooltip=tooltip),
    )
    title = alt.Title("Learning curves", subtitle="A line for each seed")
    sized = chart.properties(width=_WIDTH, height=_HEIGHT, title=title)
    names = " and ".join(designs)
    caption = (
        f"Loss during training of {names}, with a line for each seed. Solid: on dev. Dashed: on "
        "the training batches."
    )
    return Figure("curves", "Learning curves", sized, table, caption)


def difference(draws: Floats, found: Difference) -> Figure:
    counts, edges = np.histogram(draws, 30)
    bins = pd.DataFrame({"low": edges[:-1], "high": edges[1:], "resamples": counts})
    margin = found.seed_margin or 0
    reach = [min(edges[0], -margin, 0), max(edges[-1], margin, 0)]
    x = alt.X("low:Q", title="Test BLEU of the first, minus the second").scale(
        domain=reach, padding=12, nice=False
    )
    band = pd.DataFrame({"low": [-margin], "high": [margin]})
    lines = pd.DataFrame({"low": [0, found.value], "line": ["no difference", "observed"]})
    dash = alt.StrokeDash(
        "line:N",
        scale=alt.Scale(range=[[3, 3], [1, 0]]),
        legend=legend_below(symbolStrokeColor=palette.INK),
    )
    chart = layered(
        Chart(band).mark_rect(color=palette.NEUTRAL, opacity=0.2).encode(x, x2="high:Q"),
        Chart(bins)
        .mark_rect(color=palette.ACCENT, opacity=0.85)
        .encode(
            x,
            x2="high:Q",
            y=alt.Y("resamples:Q", title="Resamples of the test set"),
            y2=alt.Y2Datum(0),
            tooltip=["low:Q", "high:Q", "resamples:Q"],
        ),
        Chart(lines)
        .mark_rule(strokeWidth=1.5)
        .encode(x, strokeDash=dash, tooltip=["line:N", "low:Q"]),
    )
    grey = "Grey: what seeds alone give, 95% of the time" if margin else "Seed noise is unknown"
    title = alt.Title("Is the difference real?", subtitle=grey)
    sized = chart.properties(width=_WIDTH, height=_HEIGHT, title=title)
    caption = (
        f"Difference in test BLEU on {len(draws):,} paired resamples of the test sentences. Solid "
        f"line: the observed {found.value:+.2f}. Dashed: no difference. {grey}."
    )
    return Figure("difference", "Paired bootstrap", sized, bins, caption)
