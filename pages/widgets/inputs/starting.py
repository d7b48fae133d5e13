"""The frame of a screen that starts a job: its fields, its folded settings, Start, and its jobs."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.studies.settings import Settings

from .. import jobs
from ..page import display, frame, text
from . import problems

_T = TypeVar("_T")
Planned = tuple[str, Settings]
"""A job's title and its settings."""


def layout(title: str, lead: str, *studies: str) -> tuple[DeltaGenerator, DeltaGenerator]:
    """Return the place for the form's main fields, and the column of these studies' jobs."""
    with display.heading(title):
        text.lead(lead)
    form, side = st.columns([2, 1], gap="large")
    with side:
        jobs.panel(jobs.runs(*studies), "Your runs")
    fields, run = form.container(), frame.this_run()
    run["more"] = form.expander("More settings", key=f"more-{frame.current().path}")
    run["end"] = form.container()
    run["start"] = form.container(horizontal=True, vertical_alignment="center", key="start")
    return fields, side


def offer(chosen: _T | None, plan: Callable[[_T], Planned]) -> None:
    """Offer Start once the input is `chosen`, and nothing is wrong. `plan` writes above it."""
    with frame.this_run()["end"]:
        planned = None
        if chosen and not problems.found():
            with st.container(gap="xsmall"):
                planned = problems.checked(lambda: _planned(chosen, plan))
    with frame.this_run()["start"]:
        is_started = st.button("Start", type="primary", disabled=not planned)
        if planned:
            text.small("It keeps running if you close this tab.")
        else:
            text.small(f"To start, {next(iter(problems.found()), 'fill in the form')}.")
    if is_started and planned:
        jobs.start(*planned)
        st.rerun()


def _planned(chosen: _T, plan: Callable[[_T], Planned]) -> Planned:
    with problems.about("input"):
        return plan(chosen)
