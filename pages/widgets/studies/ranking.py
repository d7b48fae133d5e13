"""What the ranking's screens share: the result, and the candidate that is chosen."""

from core.studies.ranking import sentences
from core.studies.ranking.result import RankingResult

from .. import jobs, results
from ..page import url
from ..page.frame import NothingMoreToShow
from . import items


def choose_result() -> RankingResult:
    result, _ = results.choose("ranking", RankingResult, ("choice", "word"))
    items.list_skipped(result)
    return result


def choose_candidate(result: RankingResult) -> int:
    names = {
        choice: f"{choice}. {sentences.name(result, choice)} ({score:.1%})"
        for choice, score in enumerate(result.candidates["score"], start=1)
    }
    return url.select("Candidate", "choice", names, 1, 420)


def require_details(result: RankingResult, choice: int) -> None:
    """End the screen if a gallery has left out what it needs of this candidate."""
    if not result.has_details(choice):
        missing = "all but the first ten candidates, and each model's highest and usual ones"
        jobs.offer_recompute(result, f"the details of {missing}")
        raise NothingMoreToShow
