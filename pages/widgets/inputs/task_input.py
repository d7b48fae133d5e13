"""Choosing a task: labelled rows, a search or pairs. The columns decide which, if they can."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from core.inputs.catalogue.entries import Entry, names_of
from core.inputs.items.item_set import MAX_BYTES, ItemSet
from core.inputs.tasks.source import KINDS, TaskSource
from core.tasks.rows import tables_of, understood

from ..page import text
from . import columns, forms, item_input, sources
from .columns import Roles

_HELP = (
    "A table (CSV, Excel, JSON or Parquet) of texts with their labels; of queries with the "
    "documents that answer them; or of pairs of texts with a similarity score. SQuAD's JSON, a "
    "BEIR folder, and a zip with a folder for each class work too."
)
LAYOUTS = {
    "labels": {"A text and its label": Roles(("text",), ("label",), joined="text")},
    "retrieval": {"A query and its document": Roles(("query", "document"), ("score",))},
    "pairs": {"Two texts and their score": Roles(("first", "second", "score"))},
    "words": item_input.LAYOUTS["word"],
}
"""By task."""
_PREVIEW_ROWS = 200


def choose_task() -> dict[str, Any] | None:
    """The settings that name a task, and say how to read it. None until it can be read."""
    names = sorted(names_of(*KINDS), key=lambda name: name != "banking77")
    upload = partial(forms.ask_for_files, "A table", max_bytes=MAX_BYTES)
    return sources.choose("Your data", names, _from_entry, _from_paths, upload, _HELP)


def _read(source: TaskSource) -> ItemSet:
    found = item_input.read(source)
    assert found is not None
    return found


def _from_entry(entry: Entry) -> dict[str, Any] | None:
    if not sources.is_fetched(entry):
        return None
    found = _read(TaskSource(entry.name, "word" if entry.kind == "word" else "text"))
    _preview(found)
    return {"words": entry.name, "task": found.task}


def _from_paths(paths: list[Path]) -> dict[str, Any] | None:
    path = str(paths[0])

    def read(**choices: Any) -> ItemSet:
        return _read(TaskSource(path, "", **choices))

    layouts = {name: roles for own in LAYOUTS.values() for name, roles in own.items()}
    if (found := columns.read_choosing(read, item_input.offer_of, layouts, path)) is None:
        return None
    item_set, choices = found
    _preview(item_set)
    return {"words": path, "task": item_set.task, **choices}


def _preview(item_set: ItemSet) -> None:
    items, links = tables_of(item_set)
    if len(items):
        text.lead(f"{understood(items, links, item_set.task, item_set.unit)}.")
    if item_set.task == "labels":
        item_input.preview(item_set)
        return
    first = item_set.links[:_PREVIEW_ROWS]
    texts = [item.context for item in item_set.items]
    rows = [(one.row, texts[one.first - 1], texts[one.second - 1], one.score) for one in first]
    roles = ("query", "document") if item_set.task == "retrieval" else ("first", "second")
    table = pd.DataFrame(rows, columns=["row", *roles, "score"])
    text.small(f"Read as {item_set.description}.")
    widths = dict.fromkeys(roles, st.column_config.TextColumn(width=270))
    st.dataframe(table, hide_index=True, height=145, column_config=widths)
    item_input.show_problems(item_set)
