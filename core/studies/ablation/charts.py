"""The scores of a trained translator's layers, in the charts that Pruning uses."""

from typing import Any

import altair as alt
import pandas as pd

from ...figures import layer_costs
from ...figures.encodings import DOTTED
from ...figures.figure import Figure
from .result import STACKS, AblationResult
from .sentences import REDUNDANT

_MAIN_WIDTH, _MAIN_HEIGHT = 640, 280
_STORED_NAMES = {"loss_increase": "cost", "cka": "likeness"}


def score_table(result: AblationResult) -> pd.DataFrame:
    """The result's layers, under the names that `layer_costs` reads."""
    names = {"half": "series", "untrained_likeness": "untrained_cka"}
    return result.layers().rename(columns=names | {v: k for k, v in _STORED_NAMES.items()})


def _as_main_chart(loss_increase: Any) -> Any:
    """Enlarge it, and mark the level under which a layer is redundant."""
    level = alt.Chart(pd.DataFrame({"loss_increase": [REDUNDANT]})).mark_rule(strokeDash=DOTTED)
    chart = loss_increase + level.encode(alt.Y("loss_increase:Q"))
    return chart.properties(width=_MAIN_WIDTH, height=_MAIN_HEIGHT)


def by_layer(result: AblationResult) -> list[Figure]:
    """A figure for each score that the result has, starting with the loss increase."""
    table, figures = score_table(result), []
    for score, (title, _) in layer_costs.SCORES.items():
        baseline = "Dashed: the same model before training"
        if score == "loss_increase":
            baseline = (
                "Under the dotted line: almost no effect. The wrong source sentence adds "
                f"{result.wrong_source_increase:.2f}"
            )
        if score in table:
            chart = layer_costs.by_layer(table, score, baseline, STACKS)
            chart = _as_main_chart(chart) if score == "loss_increase" else chart
            name = _STORED_NAMES.get(score, score.replace("_", "-"))
            figure = Figure(name, title, chart, result.layers(), layer_costs.CAPTIONS[score])
            figures.append(figure.captioned("Colours: encoder and decoder.", f"{baseline}."))
    return figures
