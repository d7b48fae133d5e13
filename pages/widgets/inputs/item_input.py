"""Choosing words, texts or tokens, and previewing how they were read."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from core.inputs.catalogue import builds
from core.inputs.catalogue.entries import Entry, names_of
from core.inputs.items.item_set import MAX_BYTES, MAX_ROWS, ItemSet
from core.inputs.items.words import NoWordColumnError
from core.inputs.tasks.source import TaskSource
from core.inputs.units import ItemSource
from core.tabular import beside

from ..page import text
from ..page.display import show_skipped
from . import columns, forms, sources
from .columns import Offer, Roles
from .corpus_input import choose_corpus

_UNITS = {"word": "Word in context", "text": "Whole text", "token": "Token of a corpus"}
_TABLE = "A table (CSV, TSV, a workbook, JSON or Parquet) with the"
_HELP = {
    "word": f"{_TABLE} columns word and context; optionally label (a class) and start (the word's "
    "offset or span). Or a KWIC export, or UFSAC.",
    "text": f"{_TABLE} column text, and optionally label (a class). Several columns can be joined. "
    "Or a .txt file with a text on each line.",
}
LAYOUTS = {
    "word": {
        "A word and its context": Roles(("word", "context"), ("label", "start", "end")),
        "A concordance line (KWIC)": Roles(("left", "node", "right"), ("label",)),
    },
    "text": {"A text": Roles(("text",), ("label",), joined="text")},
}
_PREVIEW_ROWS = 1000
Choice = dict[str, Any]
"""The settings that name the items, and say how to read them."""


def choose_items(units: Sequence[str]) -> Choice | None:
    """Ask for one of these units, and for the input. None until that can be read."""
    label = "Give a vector to each"
    unit = st.radio(
        label, units, format_func=_UNITS.__getitem__, horizontal=True, **forms.kept("unit")
    )
    if unit == "token":
        if (corpus := choose_corpus()) is None:
            return None
        reading = {name: corpus.arguments.get(name) for name in ("columns", "encoding")}
        return {"words": corpus.arguments["corpus"], "unit": unit, **reading}
    chosen = sources.choose(
        f"{unit.capitalize()}s",
        names_of(unit) + (["starter"] if unit == "text" else []),
        partial(_from_entry, unit),
        partial(_from_paths, unit),
        partial(forms.ask_for_files, "A table", max_bytes=MAX_BYTES),
        _HELP[unit],
    )
    return chosen and {**chosen, "unit": unit}


def read(source: ItemSource) -> ItemSet | None:
    """The items, read once for as long as their files stay the same. None if not yet fetched."""
    if source.entry and not builds.is_built(source.entry):
        return None
    has_folders = source.unit == "token" or isinstance(source, TaskSource)
    paths = [Path(path) for path in source.paths if has_folders or Path(path).is_file()]
    return _load(repr(source), sources.last_changes(paths), source)


@st.cache_resource(max_entries=4, show_spinner="Reading the input")
def _load(description: str, changes: str, _source: ItemSource) -> ItemSet:
    return _source.load()


def _from_entry(unit: str, entry: Entry) -> Choice:
    if sources.is_fetched(entry):
        preview(ItemSource(entry.name, unit).load())
    return {"words": entry.name}


def _from_paths(unit: str, paths: list[Path]) -> Choice | None:
    path, question = str(paths[0]), st.container()

    def read_table(**choices: Any) -> Any:
        try:
            # The sample is chosen later, so a table of any length must have a preview.
            return read(ItemSource(path, unit, MAX_ROWS, **choices))
        except NoWordColumnError:
            if not choices["columns"]:
                with question:
                    _ask_if_rows_are_texts()
            raise

    found = columns.read_choosing(read_table, lambda one: Offer(one.headings), LAYOUTS[unit], path)
    if found is None:
        return None
    item_set, choices = found
    text.small(f"Read as {item_set.description}.")
    preview(item_set)
    return {"words": path, **choices}


def _ask_if_rows_are_texts() -> None:
    text.callout("No column is named word. Is each row a whole text?", "info")
    st.button(
        "Yes, read whole texts",
        on_click=st.session_state.update,
        kwargs={forms.key("unit"): "text"},
    )


def preview(item_set: ItemSet) -> None:
    items, skipped = item_set.items, item_set.skipped
    count = len({item.label for item in items} - {""})
    labels = "1 label" if count == 1 else f"{count or 'no'} labels"
    used, left_out = st.tabs([f"Read: {len(items):,} rows, {labels}", f"Skipped: {len(skipped):,}"])
    table = pd.DataFrame(map(asdict, items[:_PREVIEW_ROWS]))[["row", "word", "label", "context"]]
    if item_set.unit == "text":
        table = table.drop(columns="word").rename(columns={"context": "text"})
    others = pd.DataFrame([item_set.metadata.get(row, {}) for row in table["row"]]).fillna("")
    used.dataframe(beside(table, others), hide_index=True, height=180)
    with left_out:
        if skipped:
            show_skipped(list(map(asdict, skipped)), "preview")
        else:
            text.small("Every row can be used.")
    show_problems(item_set)


def show_problems(item_set: ItemSet) -> None:
    if skipped := item_set.skipped:
        more = f" {len(skipped) - 1:,} more are under Skipped." if len(skipped) > 1 else ""
        text.callout(f"Row {skipped[0].row} is skipped: {skipped[0].reason}{more}", "warning")
    text.small(*item_set.notes)
