"""The views of a search for a smaller model, for its screens and its export."""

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


def _score_by_layer(result: PruningResult, score: str) -> Figure:
    table, caption, unit = result.layers(), CAPTIONS[score], ""
    if score == "loss_increase":
        loss, unit = sentences.LOSSES[result.facts["metric"]]
        caption = caption.replace("nats per token", unit).replace("Rise in loss", f"Rise in {loss}")
        caption += " Band: 95% interval over passages."
    chart = by_layer(table, score, _SUBTITLES[score], unit=unit.capitalize())
    figure = Figure(score.replace("_", "-"), SCORES[score][0], chart, table, caption)
    return figure.captioned("Measured on the calibration text.")


def layer_costs(result: PruningResult) -> View:
    figures = [
        *(_score_by_layer(result, score) for score in _SUBTITLES),
        distance_heatmap(result.distance),
    ]
    if result.is_language_model:
        figures.append(charts.against_rules(result))
    warnings = [*sentences.small_sample(result), *sentences.dominance(result)]
    return View("Layer costs", [sentences.layer_costs(result)], figures, warnings)


def overview(result: PruningResult) -> View:
    lead = sentences.answer(result, result.settings.keep / 100)
    return View(result.title, [lead], [charts.for_home(result)])


def smaller_model(result: PruningResult, count: int, keep: float | None = None) -> View:
    """With a share to `keep`, it leads with advice."""
    is_outdone = keep and result.better_buy(keep) is not None
    others = [sentences.about_size(result, count)] if is_outdone else sentences.stock_models(result)
    return View(
        "Smaller model",
        [sentences.answer(result, keep) if keep else sentences.about_size(result, count)],
        [charts.quality_against_speed(result, count, keep)],
        [*sentences.small_sample(result), *sentences.untested(result)],
        [sentences.evidence(result, count), *others, *sentences.limits(result, count)],
    )


def making(result: PruningResult, count: int) -> View:
    """Its table has the texts on which the smaller model differs most from the original."""
    examples = result.examples(count)[1]
    return View(
        "How it was made",
        [sentences.size(result, count)],
        [charts.dropped_layers(result, count)],
        notes=[sentences.repair(result, count), *sentences.second_measure(result, count)],
        table=examples.set_axis(["text", "original", "smaller model"], axis=1)
        if len(examples)
        else None,
    )


def report(result: PruningResult) -> Iterator[View]:
    keep = result.settings.keep / 100
    yield smaller_model(result, count := sentences.count_for(result, keep), keep)
    yield making(result, count)
    yield layer_costs(result)


def tables(result: PruningResult) -> dict[str, pd.DataFrame]:
    curve = result.curve()
    found = {
        "curve": curve.assign(dropped=curve["dropped"].map(name_layers)),
        "scores": result.scores,
    }
    if result.is_language_model:
        layers = result.choices["layers"].map(lambda own: name_layers(list(own)))
        found["choices"] = result.choices.assign(layers=layers)
    return found
