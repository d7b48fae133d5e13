"""What the ranking's screens share: the result, and the candidate that is chosen."""

from typing import Any

import streamlit as st

from core.studies.ranking import sentences
from core.studies.ranking.result import RankingResult

from .. import jobs, results
from ..page import url
from ..page.frame import NothingMoreToShow
from . import items


def choose_result() -> RankingResult:
    result, _ = results.choose("ranking", RankingResult, ("choice", "word", "case", "find"))
    items.list_skipped(result)
    return result


def choose_candidate(result: RankingResult) -> int:
    names = {
        choice: f"{choice}. {sentences.name(result, choice)}: {result.metric(score)}"
        for choice, score in enumerate(result.candidates["score"], start=1)
    }
    return url.select("Candidate", "choice", names, 1, 540)


def score_column(result: RankingResult, heading: str | None = None) -> Any:
    is_share = "%" in result.metric.form
    return st.column_config.NumberColumn(
        heading, format="percent" if is_share else "%.3f", step=0.001
    )


def has_details(result: RankingResult, choice: int) -> bool:
    """If a gallery has left out what is needed of this candidate, offer to compute it."""
    if not (is_stored := result.has_details(choice)):
        jobs.offer_recompute(result, "this candidate's details")
    return is_stored


def require_details(result: RankingResult, choice: int) -> None:
    if not has_details(result, choice):
        raise NothingMoreToShow
