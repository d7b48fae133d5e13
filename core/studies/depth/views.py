"""The views of a sweep, for its screens and its export."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from ...figures import small
from ...figures.figure import Figure
from ...store import results
from ...wording import counted
from ..view import View, combine
from . import sentences, training_budgets
from .analysis.choosing import criterion, default_rivals, design_key, design_name, within_budget
from .analysis.noise import bleu_from_counts
from .analysis.verdicts import verdicts
from .cells import EXPERIMENTS
from .charts import comparison, costs
from .charts.ranking import ranking
from .charts.sweeps import depth_sweeps, experiments_drawn, shows_every_model
from .charts.training_budgets import bleu_by_budget, difference_by_budget
from .headings import with_headings
from .result import DepthResult

_MAX_LINES = 7


def _of_pair(figures: list[Figure], result: DepthResult, pair: str) -> list[Figure]:
    trained = f"The models were trained on {pair} for {counted(result.steps(pair), 'step')}."
    return [figure.captioned(trained) for figure in figures]


def overview(result: DepthResult) -> View:
    """The grid of the first language pair, in the norm that has more models."""
    pair = result.first_pair
    cells = result.table[result.table["pair"] == pair]
    norm = cells["norm"].mode()[0]
    designs = result.scores.designs_of(pair)
    designs = designs[designs["norm"] == norm]
    best = within_budget(designs).head(1)
    figure = costs.grid(
        cells[cells["norm"] == norm], designs, criterion(designs), best, small.HEIGHT + 25
    )
    return View(result.title, [sentences.best(result, pair)], _of_pair([figure], result, pair))


def sweeps(related: Sequence[DepthResult], pair: str) -> View:
    """The first sweep's best model of a language pair, and a table of any verdicts.

    The charts of Li and Luo's experiments have every pair. Unless they also have every model, a
    ranking of this pair's comes first. One figure is always named "sweeps".
    """
    result = related[0]
    judged, figures = verdicts(result.scores, pair), []
    if experiments_drawn(result):
        about = f"The verdicts above the panels are for {pair}."
        figures.append(depth_sweeps(result, judged).captioned(about))
    if not shows_every_model(result):
        name = f"models-{pair}" if figures or pair != result.first_pair else "sweeps"
        figures[:0] = _of_pair([ranking(result, pair, name)], result, pair)
    return View(
        "Depth sweeps",
        [sentences.best(result, pair)],
        figures,
        [*sentences.failures(result), *sentences.changed_by_longer_training(*related, pair=pair)],
        sentences.about_best(result, pair),
        _findings_tested(judged),
    )


def _findings_tested(judged: pd.DataFrame) -> pd.DataFrame | None:
    rows = [
        (EXPERIMENTS[one["experiment"]][0], one["finding"], one["verdict"], sentences.evidence(one))
        for one in judged.dropna(subset="comparison").to_dict("records")
    ]
    return (
        pd.DataFrame(rows, columns=["Experiment", "They find", "Verdict", "Here"]) if rows else None
    )


def grid_and_cost(
    related: Sequence[DepthResult], pair: str, norm: str, score: str, fit: pd.DataFrame
) -> View:
    """`fit` has the first sweep's designs within the user's budget, from `within_budget`."""
    result = related[0]
    designs = result.scores.designs_of(pair)
    cells = result.table[(result.table["pair"] == pair) & (result.table["norm"] == norm)]
    figures = [
        costs.grid(cells, designs[designs["norm"] == norm], score, fit.head(1)),
        *(costs.against_cost(designs, fit, cost, score) for cost in ("parameters", "speed")),
    ]
    figures = _of_pair(figures, result, pair)
    warnings = sentences.changed_by_longer_training(*related, pair=pair)
    lead = [sentences.budget(result.scores, fit)]
    return View("Grid and cost", lead, figures, warnings, sentences.costs(fit))


def two_designs(sweeps: Sequence[DepthResult], first: pd.Series, second: pd.Series) -> View:
    """Compare two designs of the first sweep, and name the winner first.

    The other sweeps are its `training_budgets.related`.
    """
    result, scores = sweeps[0], sweeps[0].scores
    if first["bleu"] < second["bleu"]:
        first, second = second, first
    one, other = scores.of(first), scores.of(second)
    found, draws = scores.difference(one, other), scores.resampled(one) - scores.resampled(other)
    figures = [
        comparison.difference(draws, found, design_name(first)).captioned(
            f"The difference is {design_name(first)} minus {design_name(second)}."
        ),
        comparison.learning_curves(result, {design_name(first): one, design_name(second): other}),
    ]
    figures = _of_pair(figures, result, first["pair"])
    warnings = [*sentences.failed_seeds(scores, first), *sentences.failed_seeds(scores, second)]
    trend = training_budgets.trend(sweeps, first["pair"], design_key(first), design_key(second))
    if trend.is_moving:
        warnings.append(sentences.trend(trend, design_name(first), design_name(second)))
    lead = [sentences.comparison(first, second, found)]
    return View("Two models compared", lead, figures, warnings, [sentences.kinds_of_luck(found)])


def training_budget(sweeps: Sequence[DepthResult], pair: str, one: str, other: str) -> View:
    """Follow two designs, given by their keys, and a few others that have several budgets."""
    table = training_budgets.by_budget(sweeps, pair)
    names = training_budgets.design_names(table)
    repeated = set(table["design"][table["design"].duplicated()])
    others = [key for key in training_budgets.best_followed(table) if key in repeated]
    shown = list(dict.fromkeys([one, other, *others]))[:_MAX_LINES]
    trend = training_budgets.trend(sweeps, pair, one, other)
    figures = [bleu_by_budget(table.set_index("design").loc[shown])]
    notes = []
    if len(trend.differences) > 1:
        figures.append(difference_by_budget(trend, names[one], names[other]))
    if trend.differences:
        notes = [
            sentences.gaps(trend, names[one], names[other]),
            sentences.faster(table, one, other),
        ]
    figures = [figure.captioned(f"The language pair is {pair}.") for figure in figures]
    lead = [sentences.trend(trend, names[one], names[other])]
    return View("Training budget", lead, figures, notes=notes)


def translations(result: DepthResult, one: pd.Series, other: pd.Series) -> pd.DataFrame | None:
    """List two models' translations, the sentences on which their BLEU differs most first.

    None if the stored result lacks the translations.
    """
    columns = {
        "source": result.outputs(f"source {one['pair']}"),
        "reference": result.outputs(f"reference {one['pair']}"),
        "first": result.outputs(one["key"]),
        "second": result.outputs(other["key"]),
    }
    if not all(columns.values()):
        return None
    first, second = (bleu_from_counts(result.counts[cell["key"]]) for cell in (one, other))
    table = pd.DataFrame({"pair": range(1, len(first) + 1), **columns, "gap": first - second})
    return table.sort_values("gap", key=abs, ascending=False, kind="stable")


def report(result: DepthResult) -> Iterator[View]:
    stored = results.scan()[0]
    related = {pair: training_budgets.related(result, pair, stored) for pair in result.pairs}
    view = combine([sweeps(related[pair], pair) for pair in result.pairs])
    yield replace(view, warnings=[*sentences.unfinished(result), *view.warnings])
    for pair in result.pairs:
        for view in _report_of_pair(related[pair], pair):
            named = [replace(one, name=f"{one.name}-{pair}") for one in view.figures]
            yield replace(view, title=f"{view.title}: {pair}", figures=named)
    yield View("Every model", table=with_headings(result.cells()))


def _report_of_pair(related: Sequence[DepthResult], pair: str) -> Iterator[View]:
    result = related[0]
    if (designs := result.scores.designs_of(pair)).empty:
        return
    by_norm = []
    for norm in result.norms(pair):
        view = grid_and_cost(related, pair, norm, criterion(designs), within_budget(designs))
        grid, *others = view.figures
        by_norm.append(replace(view, figures=[replace(grid, name=f"grid-{norm}"), *others]))
    yield combine(by_norm)
    if len(designs) > 1:
        yield two_designs(related, *default_rivals(designs)[:2])
    table = training_budgets.by_budget(related, pair)
    if (
        table["design"].duplicated().any()
        and len(keys := training_budgets.best_followed(table)) > 1
    ):
        yield training_budget(related, pair, *keys[:2])


def tables(result: DepthResult) -> dict[str, pd.DataFrame]:
    naming = ("pair", "encoder", "decoder", "norm", "seed")
    evaluations = [
        {name: record[name] for name in naming} | evaluation
        for record in result.records
        for evaluation in record.get("curve", [])
    ]
    judged = [verdicts(result.scores, pair).assign(pair=pair) for pair in result.pairs]
    found = {
        "cells": result.cells(),
        "curves": pd.DataFrame(evaluations, columns=[*naming, "step", "loss", "dev_loss"]),
        "verdicts": pd.concat(judged, ignore_index=True),
    }
    for pair in result.pairs:
        columns = {side: result.outputs(f"{side} {pair}") for side in ("source", "reference")}
        for _, cell in result.table[result.table["pair"] == pair].iterrows():
            columns[f"{design_name(cell)}, seed {cell['seed']}"] = result.outputs(cell["key"])
        if kept := {name: lines for name, lines in columns.items() if lines}:
            found[f"translations-{pair}"] = pd.DataFrame(kept)
    return found
