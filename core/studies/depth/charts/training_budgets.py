"""BLEU against the number of training steps, and one comparison at each of them."""

from typing import Any

import altair as alt
import pandas as pd

from ....figures import palette
from ....figures.chart import Chart, layered
from ....figures.encodings import legend_below
from ....figures.figure import Figure
from ..analysis.choosing import design_name
from ..training_budgets import Trend

_WIDTH, _HEIGHT = 440, 330


def _steps_axis(steps: pd.Series) -> Any:
    scale = alt.Scale(type="log", nice=False, padding=40)
    axis = alt.Axis(values=sorted(set(steps)), format=",d", grid=False)
    return alt.X("steps:Q", scale=scale, axis=axis, title="Training steps (log scale)")


def bleu_by_budget(table: pd.DataFrame) -> Figure:
    """`table` has some designs' rows of `training_budgets.by_budget`."""
    names = [design_name(design) for _, design in table.iterrows()]
    shown = table[["steps", "seeds", "dev_bleu", "bleu", "low", "high", "speed"]].copy()
    shown.insert(0, "model", names)
    colours = palette.scale(list(dict.fromkeys(names)))
    base = Chart(shown).encode(
        _steps_axis(shown["steps"]),
        alt.Color("model:N", scale=colours, legend=legend_below(columns=3, symbolOpacity=1)),
    )
    y = alt.Y("bleu:Q", title="Test BLEU").scale(zero=False)
    numbers = [alt.Tooltip(f"{name}:Q", format=".2f") for name in ("bleu", "dev_bleu")]
    chart = layered(
        base.mark_line().encode(y),
        base.mark_circle(size=70, opacity=1).encode(
            y, tooltip=["model:N", "steps:Q", "seeds:Q", *numbers]
        ),
    )
    title = alt.Title("BLEU against the training budget", subtitle="The mean of a model's seeds")
    sized = chart.properties(width=_WIDTH, height=_HEIGHT, title=title)
    caption = (
        "Test BLEU against training steps, with a line for each configuration, named by its "
        "encoder + decoder layers. Each point is the mean over seeds of models trained with a "
        "full learning-rate schedule of that length."
    )
    return Figure("bleu-by-budget", "BLEU by training budget", sized, shown, caption)


def difference_by_budget(trend: Trend, one: str, other: str) -> Figure:
    table = pd.DataFrame(
        [(steps, found.value, found.margin) for steps, found in trend.differences.items()],
        columns=["steps", "difference", "margin"],
    )
    drawn = table.assign(
        low=table["difference"] - table["margin"], high=table["difference"] + table["margin"]
    )
    base = Chart(drawn).encode(_steps_axis(table["steps"]))
    y = alt.Y("difference:Q", title="Difference in test BLEU").scale(padding=12)
    numbers = [alt.Tooltip(f"{name}:Q", format=".2f") for name in ("difference", "margin")]
    chart = layered(
        Chart(table.head(1)).mark_rule(strokeDash=[2, 3]).encode(y=alt.YDatum(0)),
        base.mark_line(color=palette.INK).encode(y),
        base.mark_circle(size=70, opacity=1, color=palette.INK).encode(
            y, tooltip=["steps:Q", *numbers]
        ),
        base.mark_rule(color=palette.INK, opacity=0.35, strokeWidth=4).encode(
            y=alt.Y("low:Q", title="Difference in test BLEU"), y2="high:Q"
        ),
    )
    noise = "test sentences and seeds" if trend.has_seed_noise else "test sentences alone"
    title = alt.Title(f"{one} minus {other}", subtitle=f"Bars: 95% margins for {noise}")
    sized = chart.properties(width=_WIDTH, height=_HEIGHT, title=title)
    caption = (
        f"Test BLEU of {one} minus that of {other}, against training steps. Bars: 95% margins for "
        f"{noise}. Dotted line: no difference."
    )
    return Figure("difference-by-budget", "Difference by training budget", sized, table, caption)
