"""The cases behind a score: the rows, queries or pairs that a candidate gains and loses."""

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...tasks.retrieval import Retrieval
from ...tasks.rows import linked_task
from ..result import cached_per_result
from .result import RankingResult

NOUNS = {"labels": "rows", "retrieval": "queries", "pairs": "pairs"}
MEANINGS = {
    "labels": "A row scores the share of its neighbours that have its label.",
    "retrieval": "A query scores its nDCG@10.",
    "pairs": (
        "A pair scores 1 if its similarity ranks it just where your score does, and less otherwise."
    ),
}
_NOTICEABLE = 0.05


@cached_per_result
def _scores(result: RankingResult, choice: int) -> Floats:
    if result.task == "labels":
        return result.agreement(choice)
    details, links = result.details(choice), result.links
    if result.task == "pairs":
        found, wanted = pd.Series(details["similarities"]), links["score"]
        return 1 - (found.rank(pct=True) - wanted.rank(pct=True)).abs().to_numpy()
    task = linked_task(result.task, result.words, links, np.arange(len(links)), 0)
    assert isinstance(task, Retrieval)
    return task.score(details["neighbours"][:, None])[:, 0]


def table(result: RankingResult, choice: int) -> pd.DataFrame:
    """A row for each case, indexed by its place, with the greatest gain over the stock model first.

    For the stock model itself, the lowest score comes first.
    """
    items, links = result.readable_words(), result.links
    is_whole = result.unit == "text" and "context" in items
    texts = items["context" if is_whole else "word"].to_numpy()
    if result.task == "labels":
        found = items[["row", "label"]].assign(**{result.unit: texts})
        if not is_whole and "context" in items:
            found["context"] = items["context"]
    elif result.task == "pairs":
        found = links.assign(**{side: texts[links[side] - 1] for side in ("first", "second")})
        found = found.rename(columns={"score": "given_score"})
    else:
        first = links.drop_duplicates("first").sort_values("first", ignore_index=True)
        found = first[["row"]].assign(query=texts[first["first"] - 1])
    score, stock = _scores(result, choice), _scores(result, result.usual_of(choice))
    found = found.assign(score=score, unchanged=stock, change=score - stock)
    return found.sort_values(["change", "score"], ascending=[False, True], kind="stable")


def matching(cases: pd.DataFrame, sought: str) -> pd.DataFrame:
    """Those with these letters anywhere in their texts or labels, in any case."""
    texts = cases.drop(columns=cases.select_dtypes("number").columns)
    hits = [
        own.str.casefold().str.contains(sought.casefold(), regex=False) for _, own in texts.items()
    ]
    return cases[np.any(hits, axis=0)]


def outcomes(cases: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """A change of under five points is none."""
    return {
        "gained": cases[cases["change"] >= _NOTICEABLE],
        "lost": cases[cases["change"] <= -_NOTICEABLE].iloc[::-1],
        "all": cases,
    }


def found_for(result: RankingResult, choice: int, at: int) -> pd.DataFrame:
    """The neighbours of the row or the query at this place, and whether each `is_right`."""
    items = result.readable_words()
    if result.task == "labels":
        places = result.neighbours_of(choice, at)
        return items.iloc[places].assign(is_right=result.hits(choice)[at, : len(places)])
    places = result.details(choice)["neighbours"][at]
    found = items.iloc[places[places >= 0]]
    return found.assign(is_right=found["row"].isin(relevant_to(result, at)["row"]))


def relevant_to(result: RankingResult, at: int) -> pd.DataFrame:
    """A search's queries are its first items."""
    links = result.links
    return result.readable_words().iloc[links["second"][links["first"] == at + 1] - 1]
