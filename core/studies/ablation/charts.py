"""The scores of a trained translator's layers, in the charts that Pruning uses."""

import pandas as pd

from ...figures import layer_costs
from ...figures.figure import Figure
from .result import STACKS, AblationResult

_STORED_NAMES = {"loss_increase": "cost", "cka": "likeness"}


def score_table(result: AblationResult) -> pd.DataFrame:
    """The result's layers, under the names that `layer_costs` reads."""
    names = {"half": "series", "untrained_likeness": "untrained_cka"}
    return result.layers().rename(columns=names | {v: k for k, v in _STORED_NAMES.items()})


def by_layer(result: AblationResult) -> list[Figure]:
    """A figure for each score that the result has."""
    table, figures = score_table(result), []
    for score, (title, _) in layer_costs.SCORES.items():
        baseline = "Dashed: the same model before training"
        if score == "loss_increase":
            baseline = f"With the wrong source sentence: {result.wrong_source_increase:.2f}"
        if score in table:
            chart = layer_costs.by_layer(table, score, baseline, STACKS)
            name = _STORED_NAMES.get(score, score.replace("_", "-"))
            figure = Figure(name, title, chart, result.layers(), layer_costs.CAPTIONS[score])
            figures.append(figure.captioned("Colours: encoder and decoder.", f"{baseline}."))
    return figures
