"""Reading an input, with a chooser for its columns if it is a table."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import streamlit as st

from core.hashing import digest
from core.inputs.columns import UnclearColumnsError

from . import display, text

_T = TypeVar("_T")


def read_choosing(
    read: Callable[[dict[str, str]], _T],
    headings_of: Callable[[_T], Sequence[str]],
    required: Sequence[str],
    optional: Sequence[str] = (),
) -> tuple[_T, dict[str, str]] | None:
    """What `read` gives, and the columns chosen for it; None while a choice is still needed."""
    try:
        found = read({})
    except UnclearColumnsError as error:
        text.callout("It is not clear which column is which. Choose them here.", "warning")
        chosen = _choose(error.headings, required, optional)
        return (read(chosen), chosen) if chosen else None
    chosen = {}
    if headings := headings_of(found):
        with st.expander("Choose other columns"):
            chosen = _choose(headings, required, optional)
    return (read(chosen) if chosen else found), chosen


def _choose(
    headings: Sequence[str], required: Sequence[str], optional: Sequence[str]
) -> dict[str, str]:
    """Empty until every required role has a column."""
    key = digest(headings)[:8]
    row = display.widget_row()
    has_header = st.checkbox("The first row holds the headings", True, key=f"header-{key}")
    names = {
        cell if has_header else str(n): cell[:60] if has_header else f"{n}: {cell[:50]}"
        for n, cell in enumerate(headings, start=1)
        if cell
    }
    chosen = {
        role: row.selectbox(
            f"Column for {role}",
            names,
            None,
            format_func=names.__getitem__,
            placeholder="Choose" if role in required else "None",
            key=f"column-{role}-{key}-{has_header}",
            width=125,
        )
        or ""
        for role in (*required, *optional)
    }
    return chosen if all(chosen[role] for role in required) else {}
