"""What the Depth screens share: the sweep and the language pair."""

from dataclasses import astuple

import pandas as pd
import streamlit as st

from core.store.stored import StoredResult
from core.studies.ablation.settings import AblationSettings
from core.studies.depth import sentences, training_budgets
from core.studies.depth.analysis.choosing import within_budget
from core.studies.depth.cells import Cell
from core.studies.depth.result import DepthResult

from .. import jobs, results
from ..page import display, frame, screens, text, url
from ..page.frame import NothingMoreToShow

_TIED_TO_RESULT = ("pair", "first", "second", "parameters", "speed")


def choose_sweep() -> DepthResult:
    result, _ = results.choose("depth", DepthResult, _TIED_TO_RESULT)
    for state in sentences.unfinished(result):
        with frame.side():
            text.callout(state, "info")
            if result.pending and not result.stored.in_gallery:
                st.button("Refresh", icon=":material/refresh:")
    return result


def related_sweeps(result: DepthResult, pair: str) -> list[DepthResult]:
    return training_budgets.related(
        result, pair, results.scan()[0], lambda stored: results.opened(stored, DepthResult)
    )


def _start_ablation(sweep: str, cell: Cell) -> None:
    jobs.start(f"Layer ablation of {cell.name}", AblationSettings(sweep, str(cell)))
    frame.go(screens.form_of("depth"))


def measure_best(result: DepthResult) -> None:
    """A gallery's sweep has no weights, so the gallery's own ablation is shown instead."""
    pair = url.one("pair", result.pairs, result.first_pair)
    designs = result.scores.designs_of(pair)
    if result.stored.in_gallery or designs.empty or (ranked := within_budget(designs)).empty:
        frame.go(screens.first_of("inside"), results.usual("inside"))
    else:
        best = (pair, *ranked.iloc[0][["encoder", "decoder", "norm"]])
        _start_ablation(result.id, next(one for one in result.trained if astuple(one)[:4] == best))


def offer_ablation(sweep: StoredResult) -> None:
    cells = {cell.name: cell for cell in DepthResult(sweep).trained}
    with display.widget_row():
        name = st.selectbox("Model", cells, index=None, width=280)
        if st.button("Measure its layers", disabled=not name) and name:
            _start_ablation(sweep.id, cells[name])
    text.small("If the sweep was run elsewhere, the chosen model is trained here first.")


def choose_pair(result: DepthResult) -> str:
    if len(result.pairs) == 1:
        return result.first_pair
    return url.select("Languages", "pair", {p: p for p in result.pairs}, result.first_pair, 110)


def scored_designs(result: DepthResult, pair: str, least: int) -> pd.DataFrame:
    """Return a language pair's scored designs, or end the screen if there are too few."""
    if len(designs := result.scores.designs_of(pair)) < least:
        needed = "a model that has a score" if least == 1 else f"{least} models of different depths"
        text.callout(
            f"This screen needs {needed}. The sweep has {len(designs) or 'none'} so far.", "info"
        )
        raise NothingMoreToShow
    return designs
