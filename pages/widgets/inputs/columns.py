"""Reading an input, with choosers for its encoding and for its columns or files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from core.inputs.tables.columns import Among, UnclearColumnsError

from ..page import display, text
from . import forms

_T = TypeVar("_T")
_ENCODINGS = (
    *("utf-8", "utf-16", "windows-1252", "windows-1250", "windows-1251", "windows-1253"),
    *("windows-1254", "windows-1255", "windows-1256", "windows-1257", "iso-8859-2"),
    *("iso-8859-15", "mac-roman", "koi8-r", "shift_jis", "gb18030", "big5", "euc-kr"),
)
_QUESTIONS: dict[Among, str] = {
    "table": "It is not clear which column is which. Choose them here.",
    "token lines": "This file has a token on each line. Choose the column that holds it.",
    "files": "Which file is in which language? Choose them here.",
}


@dataclass(frozen=True)
class Roles:
    """The columns of one layout of a table.

    The `joined` role may take several. With one, an optional role left unchosen is detected.
    """

    required: Sequence[str]
    optional: Sequence[str] = ()
    joined: str = ""


@dataclass(frozen=True)
class Offer:
    """The columns or files to choose among, and the file that was guessed for each language."""

    headings: Sequence[str]
    among: Among = "table"
    guessed: Mapping[str, str] = field(default_factory=dict)


TOKEN_ROLES = Roles(("word",), ("tag", "lemma"))


def read_choosing(
    read: Callable[..., _T],
    offer_of: Callable[[_T], Offer],
    layouts: Mapping[str, Roles],
    *paths: str,
) -> tuple[_T, dict[str, Any]] | None:
    """Return what `read` gives, and the `columns` and `encoding` that were chosen for it.

    Return None while a choice is still needed. Choices last until other `paths` are read.
    """
    # Before reading, so that it is there to correct a reading that fails.
    encoding = st.selectbox(
        "Encoding",
        _ENCODINGS,
        None,
        placeholder="Detect it",
        help="If letters look wrong in the preview, choose the right encoding, or type its name.",
        accept_new_options=True,
        width=200,
        **forms.kept("encoding", paths),
    )
    try:
        found = read(columns={}, encoding=encoding)
    except UnclearColumnsError as error:
        question = st.empty()
        chosen = _choose(Offer(error.headings, error.among), layouts, paths, must=True)
        if not chosen:
            with question:
                text.callout(_QUESTIONS[error.among], "warning")
            return None
    else:
        chosen, offer = {}, offer_of(found)
        if offer.headings:
            with st.container() if offer.guessed else st.expander("Choose other columns"):
                chosen = _choose(offer, layouts, paths, must=False)
    choices = {"columns": chosen, "encoding": encoding}
    return (read(**choices) if chosen else found), choices


def _choose(
    offer: Offer, layouts: Mapping[str, Roles], paths: Sequence[str], must: bool
) -> dict[str, str]:
    """If the user `must` choose, the result is empty until every required role has a column."""
    roles, by_name = next(iter(layouts.values())), offer.among == "files"
    if offer.among == "token lines":
        roles = TOKEN_ROLES
    elif offer.among == "table" and len(layouts) > 1:
        kept = forms.kept("layout", paths, *layouts)
        roles = layouts[st.radio("A row is", list(layouts), horizontal=True, **kept)]
    row = display.widget_row()
    if offer.among == "table":
        by_name = st.checkbox(
            "The first row holds the headings", True, **forms.kept("header", paths)
        )
    names = {
        cell if by_name else str(n): cell[:60] if by_name else f"{n}: {cell[:50]}"
        for n, cell in enumerate(offer.headings, start=1)
        if cell
    }

    unchosen = "Detect it" if roles.joined else "None"

    def ask(role: str) -> str | None:
        kept = forms.kept("column", role, paths, by_name, offer.headings)
        if role == roles.joined:
            label = f"Columns for {role}, joined in this order"
            return "+".join(
                row.multiselect(label, names, format_func=names.__getitem__, width=330, **kept)
            )
        return row.selectbox(
            f"{'File' if offer.among == 'files' else 'Column'} for {role}",
            names,
            list(names).index(offer.guessed[role]) if role in offer.guessed else None,
            format_func=names.__getitem__,
            placeholder="Choose" if role in roles.required else unchosen,
            width=200 if offer.among == "files" else 125,
            **kept,
        )

    chosen = {role: ask(role) or "" for role in (*roles.required, *roles.optional)}
    if all(chosen[role] for role in roles.required):
        return {role: name for role, name in chosen.items() if name or not roles.joined}
    # A table that was read already keeps its other columns, so one choice is enough.
    can_be_partial = not must and offer.among == "table" and by_name
    return {role: name for role, name in chosen.items() if name and can_be_partial}
