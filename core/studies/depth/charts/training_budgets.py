"""BLEU against the number of training steps, and one comparison at each of them."""

from typing import Any

import altair as alt
import pandas as pd

from ....figures import marks, palette
from ....figures.encodings import DOTTED, colour_by, tooltips
from ....figures.figure import Figure
from ..analysis.choosing import design_name
from ..headings import HEADINGS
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
    base = alt.Chart(shown).encode(
        _steps_axis(shown["steps"]),
        alt.Y("bleu:Q", title="Test BLEU").scale(zero=False),
        colour_by("model", list(dict.fromkeys(names)), columns=3),
    )
    scores = (alt.Tooltip(f"{n}:Q", title=HEADINGS[n], format=".2f") for n in ("bleu", "dev_bleu"))
    tooltip = tooltips("model:N", "steps:Q", "seeds:Q", *scores)
    layers = [base.mark_line(), marks.dots(base, 70).encode(tooltip)]
    title = "BLEU against the length of training"
    chart = marks.plot(layers, _WIDTH, _HEIGHT, title, "The mean of a model's seeds")
    caption = (
        "Test BLEU against training steps, with a line for each configuration, named by its "
        "encoder + decoder layers. Each point is the mean over seeds of models trained with a "
        "full learning-rate schedule of that length."
    )
    return Figure("bleu-by-budget", "BLEU by training budget", chart, shown, caption)


def difference_by_budget(trend: Trend, one: str, other: str) -> Figure:
    table = pd.DataFrame(
        [(steps, found.value, found.margin) for steps, found in trend.differences.items()],
        columns=["steps", "difference", "margin"],
    )
    drawn = table.assign(
        low=table["difference"] - table["margin"], high=table["difference"] + table["margin"]
    )
    y = alt.Y("difference:Q", title="Difference in test BLEU").scale(padding=12)
    base = alt.Chart(drawn).encode(_steps_axis(table["steps"]), y, alt.ColorValue(palette.INK))
    layers = [
        alt.Chart(table.head(1)).mark_rule(strokeDash=DOTTED).encode(alt.YDatum(0)),
        base.mark_line(),
        marks.dots(base, 70).encode(tooltips("steps:Q", difference=".2f", margin=".2f")),
        base.mark_rule(opacity=0.35, strokeWidth=4).encode(alt.Y("low:Q"), alt.Y2("high:Q")),
    ]
    noise = "test sentences and seeds" if trend.has_seed_noise else "test sentences alone"
    subtitle = f"Bars: 95% margins for {noise}"
    chart = marks.plot(layers, _WIDTH, _HEIGHT, f"The lead of {one} over {other}", subtitle)
    caption = (
        f"Test BLEU of {one} minus that of {other}, against training steps. Bars: 95% margins for "
        f"{noise}. Dotted line: no difference."
    )
    return Figure("difference-by-budget", "Difference by training budget", chart, table, caption)
