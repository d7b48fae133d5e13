"""What is exported of a sweep."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from ..view import Section
from . import sentences as findings
from .charts import comparison, costs
from .charts.sweeps import depth_sweeps
from .choosing import design_name, usual_rivals, within_budget
from .noise import Scores
from .result import DepthResult
from .verdicts import verdicts


def sections(result: DepthResult) -> Iterator[Section]:
    scores = Scores(result)
    judged = verdicts(scores, next(iter(result.pairs)))
    sentences = [
        *(findings.best(result, scores, pair) for pair in result.pairs),
        findings.seeds(scores.noise),
        findings.progress(result),
        findings.outside_experiments(result),
    ]
    figures = [depth_sweeps(result, scores, judged)]
    yield Section("Depth sweeps", list(filter(None, sentences)), figures, judged)
    for pair in result.pairs:
        for section in _of_pair(result, scores, pair):
            named = [replace(one, name=f"{one.name}-{pair}") for one in section.figures]
            yield replace(section, title=f"{section.title}: {pair}", figures=named)
    yield Section("Every cell", [], table=result.cells())


def _of_pair(result: DepthResult, scores: Scores, pair: str) -> Iterator[Section]:
    designs = scores.designs[scores.designs["pair"] == pair]
    if designs.empty:
        return
    cells, ranked = result.table[result.table["pair"] == pair], within_budget(designs)
    grids = {
        str(norm): costs.grid(own, designs[designs["norm"] == norm], "bleu", ranked.head(1))
        for norm, own in cells.groupby("norm")
    }
    yield Section(
        "Grid and cost",
        [findings.budget(scores, ranked)],
        [
            *(replace(grid, name=f"{grid.name}-{norm}") for norm, grid in grids.items()),
            *(costs.against_cost(designs, ranked, c, "bleu") for c in ("parameters", "speed")),
        ],
    )
    if len(designs) > 1:
        first, second = usual_rivals(designs)[:2]
        one, other = scores.of(first), scores.of(second)
        found = scores.difference(one, other)
        curves = {design_name(first): one, design_name(second): other}
        yield Section(
            "Two cells compared",
            [findings.comparison(first, second, found)],
            [
                comparison.learning_curves(result, curves),
                comparison.difference(scores.resampled(one) - scores.resampled(other), found),
            ],
        )


def tables(result: DepthResult) -> dict[str, pd.DataFrame]:
    """Beyond those of the figures."""
    scores = Scores(result)
    naming = ("pair", "encoder", "decoder", "norm", "seed")
    looks = [
        {k: r[k] for k in naming} | look for r in result.records for look in r.get("curve", [])
    ]
    judged = [verdicts(scores, pair).assign(pair=pair) for pair in result.pairs]
    found = {
        "cells": result.cells(),
        "curves": pd.DataFrame(looks, columns=[*naming, "step", "loss", "dev_loss"]),
        "verdicts": pd.concat(judged, ignore_index=True),
    }
    for pair in result.pairs:
        columns = {side: result.outputs(f"{side} {pair}") for side in ("source", "reference")}
        for _, cell in result.table[result.table["pair"] == pair].iterrows():
            columns[f"{design_name(cell)}, seed {cell['seed']}"] = result.outputs(cell["key"])
        if kept := {name: lines for name, lines in columns.items() if lines}:
            found[f"translations-{pair}"] = pd.DataFrame(kept)
    return found
