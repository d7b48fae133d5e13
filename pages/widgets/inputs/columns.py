"""Reading an input, with its columns or files filled in as they were understood."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import LayerscopeError
from core.inputs.items.item_set import MAX_BYTES
from core.inputs.reading.files import InputFile
from core.inputs.tables.columns import Among, Choices, UnclearColumnsError
from core.inputs.tables.table import SUFFIXES, headings_of
from core.inputs.tasks.layouts import likeliest_columns

from ..page import text
from . import forms, problems

_T = TypeVar("_T")
_ENCODINGS = (
    *("utf-8", "utf-16", "windows-1252", "windows-1250", "windows-1251", "windows-1253"),
    *("windows-1254", "windows-1255", "windows-1256", "windows-1257", "iso-8859-2"),
    *("iso-8859-15", "mac-roman", "koi8-r", "shift_jis", "gb18030", "big5", "euc-kr"),
)
_QUESTIONS: dict[Among, str] = {
    "table": "It is not clear which column is which. Choose them above.",
    "token lines": "This file has a token on each line. Choose the column that holds it.",
    "files": "Which file is in which language? Choose them above.",
}
_GUESSED = "These columns are a guess, from what they hold. Check them."


@dataclass(frozen=True)
class Roles:
    """The columns of one layout of a table. The `joined` role may take several."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    joined: str = ""


@dataclass(frozen=True)
class Offer:
    """The columns or files to choose among, and the one that is `used` for each role."""

    headings: Sequence[str]
    used: Choices = field(default_factory=dict)
    among: Among = "table"
    is_guess: bool = False

    @property
    def has_header(self) -> bool:
        return self.among != "token lines" and all(
            name in self.headings or not name.isdecimal() for name in self.used.values()
        )

    def places_of(self, role: str) -> list[int]:
        """Where the role's columns are, from 0."""
        names = [name if self.has_header else str(n) for n, name in enumerate(self.headings, 1)]
        used = self.used.get(role, "")
        parts = [used] if used in names else used.split("+")
        return [names.index(part) for part in parts if part and part in names]


TOKEN_ROLES = Roles(("word",), ("tag", "lemma"))


def read_choosing(
    read: Callable[..., _T],
    offer_of: Callable[[_T], Offer],
    layouts: Mapping[str, Roles],
    *paths: str,
    name: str = "columns",
) -> tuple[_T, dict[str, Any]] | None:
    """Return what `read` gives, and the `columns` and `encoding` that were chosen for it.

    Return None while a choice is still needed. Choices last until other `paths` are read. A form's
    second table needs a `name` of its own, and has no encoding of its own.
    """
    row = st.container(horizontal=True, vertical_alignment="bottom")
    folded = st.expander("Encoding and header row" if name == "columns" else "Header row")
    # Before reading, so that it is there to correct a reading that fails.
    choices: dict[str, Any] = {"columns": forms.recall(name, paths) or {}}
    choices |= {"encoding": _choose_encoding(folded, paths)} if name == "columns" else {}
    fault = None
    try:
        found = read(**choices)
        offer = offer_of(found)
        offer = replace(offer, used={**offer.used, **choices["columns"]})
    except UnclearColumnsError as error:
        found, offer = None, _guess(error, paths, choices.get("encoding"))
    except LayerscopeError as error:  # Other columns may put it right.
        table = _table_at(paths, choices.get("encoding"))
        if not (table and table.suffix in SUFFIXES and (headings := headings_of(table))):
            raise
        found, offer, fault = None, Offer(headings), error
    if not offer.headings and found is not None:
        return found, choices
    chooser = _Chooser(offer, (name, *paths), row)
    roles, chosen, is_changed = chooser.ask(layouts, folded)
    if found is not None and not is_changed:
        if offer.is_guess and not choices["columns"]:
            text.callout(_GUESSED, "info")
        return found, choices
    if not all(chosen.get(role) for role in roles.required):
        if fault:
            raise fault
        text.callout(_QUESTIONS[offer.among], "warning")
        problems.need(f"choose the {'files' if offer.among == 'files' else 'columns'}")
        return None
    choices["columns"] = chosen
    found = read(**choices)
    if not is_changed:
        text.callout(_GUESSED, "info")
    return found, choices


def _choose_encoding(place: DeltaGenerator, paths: Sequence[str]) -> Any:
    return place.selectbox(
        "Encoding",
        _ENCODINGS,
        None,
        placeholder="Detect it",
        help="If letters look wrong in the preview, choose the right encoding, or type its name.",
        accept_new_options=True,
        width=200,
        **forms.kept("encoding", paths),
    )


def _table_at(paths: Sequence[str], encoding: str | None) -> InputFile | None:
    path = Path(paths[0])
    is_one_file = path.is_file() and path.suffix != ".zip"
    return InputFile.at(path, MAX_BYTES, encoding=encoding) if is_one_file else None


def _guess(error: UnclearColumnsError, paths: Sequence[str], encoding: str | None) -> Offer:
    used = {}
    if error.among == "table" and error.headings and (table := _table_at(paths, encoding)):
        used = likeliest_columns(table, error.headings)
    return Offer(error.headings, used, error.among)


@dataclass(frozen=True)
class _Chooser:
    offer: Offer
    of: tuple[str, ...]
    row: DeltaGenerator

    def ask(
        self, layouts: Mapping[str, Roles], folded: DeltaGenerator
    ) -> tuple[Roles, dict[str, str], bool]:
        """The layout, each role's column, and whether the user has changed anything."""
        offer, by_name = self.offer, self.offer.has_header
        if offer.among == "token lines":
            layouts = {"": TOKEN_ROLES}
        fitting = (name for name, one in layouts.items() if set(one.required) <= set(offer.used))
        layout = usual = next(fitting, next(iter(layouts)))
        if len(layouts) > 1:
            kept = forms.kept("layout", self.of, *layouts)
            at = list(layouts).index(usual)
            layout = self.row.selectbox("Each row holds", layouts, at, width=225, **kept)
        if offer.among == "table":
            label, kept = "The first row holds the headings", forms.kept("header", self.of)
            by_name = (folded if by_name else self.row).checkbox(label, by_name, **kept)
        roles = layouts[layout]
        places = {
            role: self._ask(role, roles, by_name) for role in (*roles.required, *roles.optional)
        }
        is_changed = (layout, by_name) != (usual, offer.has_header) or any(
            own != offer.places_of(role) for role, own in places.items()
        )
        chosen = {
            role: "+".join(offer.headings[at] if by_name else str(at + 1) for at in own)
            for role, own in places.items()
            # Where several columns can be joined, a label that was never shown is still detected.
            if own or role in offer.used or not roles.joined
        }
        return roles, chosen, is_changed

    def _ask(self, role: str, roles: Roles, by_name: bool) -> list[int]:
        offer, usual = self.offer, self.offer.places_of(role)
        names = {
            at: cell[:60] if by_name else f"{at + 1}: {cell[:50]}"
            for at, cell in enumerate(offer.headings)
            if cell or not by_name
        }
        label = f"{'File' if offer.among == 'files' else 'Column'} for {role}"
        options = forms.kept("column", role, self.of, offer.headings, roles.joined, usual, by_name)
        options |= {"format_func": names.__getitem__, "placeholder": "Choose"}
        if role == roles.joined:
            about = "Several columns are joined, in the order in which you choose them."
            return self.row.multiselect(label, list(names), usual, help=about, width=240, **options)
        names |= {-1: "None"} if role in roles.optional else {}
        first = next(iter(usual), -1)
        at = list(names).index(first) if first in names else None
        width = 200 if offer.among == "files" else 140
        place = self.row.selectbox(label, list(names), at, width=width, **options)
        return [] if place in (None, -1) else [place]
