"""The views of some words' uses, for their screen and their export."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from ..view import View
from . import agreement, charts, sentences
from .result import Clustering, Names, SensesResult
from .spread import spread

_REPORTED_WORDS, _TYPICAL_LINES = 12, 3


def clusters(result: SensesResult, found: Clustering, names: Names, use: int | None = None) -> View:
    is_suggested = found.count == result.suggested_count(found.word, found.layer)
    figures = [
        charts.uses_map(result, found, names, use),
        charts.separation(result, found, is_suggested),
    ]
    lead, warnings = [sentences.separation(result, found)], sentences.caution(result, found)
    return View(f"“{found.word}”", lead, figures, warnings, [sentences.NOT_SENSES])


def by_variable(result: SensesResult, found: Clustering, names: Names, variable: str) -> View:
    own = spread(result, found, variable)
    return View(
        f"Clusters by {variable}", [sentences.spread(own)], [charts.spread(found, own, names)]
    )


def against_tags(result: SensesResult, layer: int) -> View:
    return View(
        "Against tagged senses",
        [sentences.against_tags(result, layer)],
        [charts.against_tags(agreement.by_layer(result), layer)],
        notes=[sentences.tag_score(result, layer), sentences.tag_baselines(result, layer)],
    )


def most_typical_first(result: SensesResult, found: Clustering, names: Names) -> pd.DataFrame:
    table = result.table(found, names)
    return table.sort_values(["cluster", "typicality"], ascending=[True, False], kind="stable")


def every_use(result: SensesResult, shown: Clustering, names: Names) -> pd.DataFrame:
    """The uses that are `shown`, and the other words' in that layer and their suggested cuts."""
    every = (
        shown if word == shown.word else result.clustering(word, shown.layer)
        for word in result.words
    )
    return pd.concat(most_typical_first(result, found, names) for found in every)


def overview(result: SensesResult) -> View:
    found = result.clustering(result.words[0])
    figure = charts.uses_map(result, found, result.names, None, is_small=True)
    return View(result.title, [sentences.separation(result, found)], [figure])


def _as_lines(uses: pd.DataFrame) -> pd.DataFrame:
    places = uses[["context", "start", "end"]].to_numpy()
    lines = [f"{text[:start]}[{text[start:end]}]{text[end:]}" for text, start, end in places]
    return uses[["cluster", "name"]].assign(line=lines, document=uses["document"])


def report(result: SensesResult) -> Iterator[View]:
    if result.settings.is_check:
        yield against_tags(result, result.facts["layer"])
    for number, word in enumerate(result.words[:_REPORTED_WORDS], start=1):
        found = result.clustering(word)
        views = [clusters(result, found, result.names)]
        views += [
            by_variable(result, found, result.names, one) for one in result.variables(word)[:1]
        ]
        typical = (
            most_typical_first(result, found, result.names).groupby("cluster").head(_TYPICAL_LINES)
        )
        yield replace(
            views[0],
            lead=[sentence for view in views for sentence in view.lead],
            figures=[replace(f, name=f"{f.name}-{number}") for view in views for f in view.figures],
            notes=[
                *(f"Cluster {n}. {sentences.neighbours(result, found, n)}" for n in found.numbers),
                *views[0].notes,
            ],
            table=_as_lines(typical) if "context" in typical else None,
        )


def tables(result: SensesResult) -> dict[str, pd.DataFrame]:
    neighbours = [result.neighbours(result.clustering(word)) for word in result.words]
    found = {"uses": result.uses(), "neighbours": pd.concat(neighbours, ignore_index=True)}
    return found | (
        {"agreement-by-word": agreement.by_word(result)} if result.settings.is_check else {}
    )
