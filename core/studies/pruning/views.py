"""The views of a search for layers to drop, for its screens and its export."""

from collections.abc import Iterator

import pandas as pd

from ...figures.figure import Figure
from ...figures.layer_costs import CAPTIONS, SCORES, by_layer, distance_heatmap
from ...measures.groups import name_layers
from ..view import View
from . import charts, sentences
from .result import PruningResult

_SUBTITLES = {
    "loss_increase": "Measured. Band: 95% interval",
    "block_influence": "Predicts that the lowest can go",
    "cka": "Predicts that the highest can go",
}


def _score_by_layer(table: pd.DataFrame, score: str) -> Figure:
    chart = by_layer(table, score, _SUBTITLES[score])
    band = "Band: 95% interval over passages." if score == "loss_increase" else ""
    figure = Figure(score.replace("_", "-"), SCORES[score][0], chart, table, CAPTIONS[score])
    return figure.captioned(band, "Measured on the calibration text.")


def layer_costs(result: PruningResult) -> View:
    """The last figure is the heatmap."""
    table = result.layers()
    figures = [_score_by_layer(table, score) for score in _SUBTITLES]
    lead = [sentences.layer_costs(result)]
    return View(
        "Layer costs",
        lead,
        [*figures, distance_heatmap(result.distance)],
        [*sentences.small_sample(result), *sentences.dominance(result)],
    )


def default_count(result: PruningResult) -> int:
    """A tenth of the layers."""
    return min(result.most, max(1, round(result.depth / 10)))


def overview(result: PruningResult) -> View:
    lead = [sentences.cost(result, default_count(result))]
    return View(result.title, lead, [charts.against_random(result)])


def smaller_model(result: PruningResult, count: int, rise: float | None = None) -> View:
    """`rise` is a budget in perplexity, as a share. `count` may be 0, if no layer is within it."""
    limit = None if rise is None else result.perplexity * (1 + rise)
    figures = [charts.perplexity_curve(result, count, limit), charts.dropped_layers(result, count)]
    if not count:
        return View("Smaller model", [sentences.none_within(result, rise or 0)], figures)
    lead = [sentences.cost(result, count), sentences.saving(result, count)]
    notes = [sentences.against_rules(result, count)]
    return View(
        "Smaller model",
        lead,
        figures,
        [*sentences.small_sample(result), sentences.NOT_ACCURACY],
        notes,
    )


def report(result: PruningResult) -> Iterator[View]:
    yield layer_costs(result)
    yield smaller_model(result, default_count(result))


def tables(result: PruningResult) -> dict[str, pd.DataFrame]:
    layers = result.choices["layers"].map(lambda own: name_layers(list(own)))
    return {"choices": result.choices.assign(layers=layers)}
