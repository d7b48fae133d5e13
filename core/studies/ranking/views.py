"""The views of a ranking, for its screens and its export."""

from collections.abc import Iterator

import pandas as pd

from ...figures.figure import Figure
from ..view import View, combine
from . import cases, charts, sentences
from .result import RankingResult


def overview(result: RankingResult) -> View:
    return View(result.title, [sentences.advice(result)], [charts.against_baselines(result)])


def ranking(result: RankingResult, choice: int) -> View:
    return View(
        "Models and layers",
        [sentences.advice(result)],
        [charts.score_against_cost(result, choice), charts.score_by_layer(result, choice)],
        list(sentences.warnings(result, choice)),
        [
            " ".join(
                [
                    f"Choice {choice} scores {sentences.score(result, choice)}.",
                    *sentences.gains(result, choice),
                ]
            ),
            sentences.baselines(result),
            " ".join([sentences.ties(result), *sentences.correction(result)]),
        ],
        charts.candidate_table(result),
    )


def widths(result: RankingResult, choice: int) -> list[Figure]:
    """Nothing, if the model's vectors are too short to shorten."""
    return [charts.score_by_width(result, choice)] if len(charts.widths(result, choice)) > 1 else []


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
    others = (ranking(result, choice).figures[1] for choice in each_model)
    yield combine([ranking(result, 1), View("", figures=list(others))])
    if figures := widths(result, 1):
        yield View("Shorter vectors", figures=figures)
    if result.task == "labels":
        yield arrangement(result, 1)
    if skipped := result.manifest["skipped"]:
        yield View("Skipped rows", table=pd.DataFrame(skipped))


def tables(result: RankingResult) -> dict[str, pd.DataFrame]:
    own = {
        "texts": result.words[
            [name for name in ("row", "label", "context") if name in result.words]
        ]
    }
    return {
        **({"neighbours-1": neighbours(result, 1)} if result.task == "labels" else own),
        "cases-1": cases.table(result, 1),
        "skipped": pd.DataFrame(result.manifest["skipped"], columns=["row", "reason"]),
    }
