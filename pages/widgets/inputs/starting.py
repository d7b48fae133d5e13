"""The frame of a screen that starts a job: its form beside its jobs, and the Start button."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.studies.settings import Settings

from .. import jobs
from ..page import display, text
from .sources import showing_errors

_T = TypeVar("_T")
Planned = tuple[str, Settings]
"""A job's title and its settings."""


def layout(
    title: str, lead: str, paper: str, *studies: str
) -> tuple[DeltaGenerator, DeltaGenerator]:
    """Return the form's column, and the one that lists the paper's jobs, or these studies'."""
    with display.heading(title):
        text.lead(lead)
    form, side = st.columns([3, 2], gap="large")
    with side:
        jobs.panel(paper, jobs.runs(*studies) if studies else lambda job: True)
    return form, side


def offer_planned(planned: Planned | None) -> None:
    if st.button("Start", type="primary", disabled=not planned) and planned:
        jobs.start(*planned)
        st.rerun()


def offer(chosen: _T | None, plan: Callable[[_T], Planned], lacking: str = "") -> None:
    """Offer Start once the input is `chosen`. What `plan` shows or raises goes above the button.

    `lacking` asks for a field that is still empty. That does not disable the button, since the
    click itself commits a text that is being typed.
    """
    above = st.container()
    is_started = st.button("Start", type="primary", disabled=not chosen)
    if is_started and lacking:
        text.callout(lacking, "error")
    if not chosen or lacking:
        return
    with above:
        planned = showing_errors(lambda: plan(chosen))
    if is_started and planned:
        jobs.start(*planned)
        st.rerun()
