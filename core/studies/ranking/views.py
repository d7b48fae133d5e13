"""The views of a ranking, for its screens and its export."""

from collections.abc import Iterator

import pandas as pd

from ..view import View, combine
from . import cases, charts, sentences
from .result import RankingResult


def overview(result: RankingResult) -> View:
    return View(result.title, [sentences.advice(result)], [charts.against_baselines(result)])


def ranking(result: RankingResult, choice: int) -> View:
    chosen = [
        f"The ringed one scores {sentences.score(result, choice)}.",
        *sentences.correction(result, choice),
        *sentences.gains(result, choice),
    ]
    return View(
        "Best embedding",
        [sentences.advice(result)],
        [charts.best_of_each_model(result, choice)],
        list(sentences.warnings(result)),
        [sentences.baselines(result), " ".join(chosen)],
    )


def candidates(result: RankingResult, choice: int) -> View:
    """Vectors that are too short to shorten have no figure of widths."""
    figures = [charts.score_by_layer(result, choice), charts.score_against_cost(result, choice)]
    if len(charts.widths(result, choice)) > 1:
        figures.append(charts.score_by_width(result, choice))
    return View(
        "Every candidate",
        [sentences.ties(result), *sentences.earlier_against_last(result)],
        figures,
        notes=[sentences.makeup(result, choice)],
        table=charts.candidate_table(result),
    )


def astray(result: RankingResult, choice: int) -> pd.DataFrame:
    """The items that sit among another label, the most clearly so first."""
    items = result.placed_items(choice).assign(word=result.short_names())
    items = items[items["among"] != ""].sort_values("among_share", ascending=False, kind="stable")
    return items[["row", "word", "label", "among", "among_share"]]


def arrangement(
    result: RankingResult, choice: int, by_cluster: bool = False, row: int | None = None
) -> View:
    return View(
        "Map and neighbours",
        [sentences.arrangement(result, choice)],
        [charts.item_map(result, choice, by_cluster, row)],
        notes=[sentences.clusters(result, choice)],
        table=astray(result, choice).rename(columns={"word": result.unit}),
    )


def neighbours(result: RankingResult, choice: int) -> pd.DataFrame:
    """Each item with its other columns, its cluster, and the rows of its neighbours."""
    rows, placed = result.words["row"].to_numpy(), result.placed_items(choice)
    listed = [" ".join(map(str, rows[result.neighbours_of(choice, at)])) for at in placed.index]
    found = placed[["cluster", "agreement", "among", "among_share"]].assign(neighbour_rows=listed)
    return pd.concat([result.words_with_columns().drop(columns="neighbours"), found], axis=1)


def report(result: RankingResult) -> Iterator[View]:
    each_model = [result.highest(result.candidates["name"] == name) for name in result.names]
    others = (charts.score_by_layer(result, choice) for choice in each_model)
    yield ranking(result, 1)
    yield combine([candidates(result, 1), View("", figures=list(others))])
    if result.task == "labels":
        yield arrangement(result, 1)
    if skipped := result.manifest["skipped"]:
        yield View("Skipped rows", table=pd.DataFrame(skipped))


def tables(result: RankingResult) -> dict[str, pd.DataFrame]:
    texts = result.words.filter(["row", "label", "context"]).rename(columns={"context": "text"})
    return {
        **(
            {"neighbours-1": neighbours(result, 1)} if result.task == "labels" else {"texts": texts}
        ),
        "cases-1": cases.table(result, 1),
        "skipped": pd.DataFrame(result.manifest["skipped"], columns=["row", "reason"]),
    }
