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
        choice: f"{choice}. {sentences.name(result, choice)} ({result.metric(score)})"
        for choice, score in enumerate(result.candidates["score"], start=1)
    }
    return url.select("Candidate", "choice", names, 1, 520)


def score_column(result: RankingResult, heading: str | None = None) -> Any:
    is_share = "%" in result.metric.form
    return st.column_config.NumberColumn(
        heading, format="percent" if is_share else "%.3f", step=0.001
    )


def require_details(result: RankingResult, choice: int) -> None:
    """End the screen if a gallery has left out what it needs of this candidate."""
    if not result.has_details(choice):
        missing = "all but the first three candidates, and each model's highest and stock ones"
        jobs.offer_recompute(result, f"the details of {missing}")
        raise NothingMoreToShow
