"""What the ranking's screens share: the result, and the candidate that is chosen."""

from typing import Any

from core.studies.ranking import sentences
from core.studies.ranking.result import RankingResult

from .. import jobs, results
from ..page import url
from ..page.frame import NothingMoreToShow
from . import items


def choose_result() -> RankingResult:
    result, _ = results.choose("ranking", RankingResult, ("choice", "word"))
    counts = f"{len(result.words):,} {result.unit}s, with {len(result.labels):,} labels."
    models = [
        "{name} ({kind}), revision {revision:.8}.".format(**m) for m in result.facts["models"]
    ]
    results.describe(result, [counts, *models], result.catalogue_entry)
    items.list_skipped(result)
    return result


def choose_candidate(result: RankingResult) -> int:
    names = {
        choice: f"{choice}. {sentences.name(result, choice)} ({score:.1%})"
        for choice, score in enumerate(result.candidates["score"], start=1)
    }
    return url.select("Candidate", "choice", names, 1, 420)


def pick_candidate(mark: dict[str, Any]) -> None:
    url.write("choice", int(mark["choice"]))


def require_details(result: RankingResult, choice: int) -> None:
    """End the screen if a gallery has left out what it needs of this candidate."""
    if not result.has_details(choice):
        missing = "all but the first ten candidates, and each model's highest and usual ones"
        jobs.offer_recompute(result, f"the details of {missing}")
        raise NothingMoreToShow
