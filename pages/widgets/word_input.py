"""Choosing a word set, and previewing how it was read."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from core.inputs import catalogue
from core.inputs.uploads import keep_upload
from core.inputs.words import WordSet
from core.tabular import beside

from . import columns, sources, text
from .columns import Offer, Roles

_TABLE_HELP = (
    "A table (CSV, TSV, a workbook, JSON or Parquet) with the columns word and context; "
    "optionally label (a class) and start (the word's offset or span). Or a KWIC export, or UFSAC."
)
_LAYOUTS = {
    "A word and its context": Roles(("word", "context"), ("label", "start", "end")),
    "A concordance line (KWIC)": Roles(("left", "node", "right"), ("label",)),
}
_PREVIEW_ROWS = 1000
Choice = tuple[dict[str, Any], str]


def choose_words() -> Choice | None:
    """The arguments that name the words, and a name to show; None until they can be read."""
    return sources.choose("Words", _from_catalogue, _from_upload, _from_paths)


def _from_catalogue() -> Choice:
    entry = catalogue.entries()[st.selectbox("Word set", catalogue.entries())]
    text.small(f"{entry.description}. {entry.credit}")
    word_set = catalogue.built(entry)
    if word_set is None:
        sources.offer_fetch("Fetch and preview", lambda: catalogue.load_words(entry.name))
    else:
        _preview(word_set)
    return {"words": entry.name}, entry.name


def _from_upload() -> Choice | None:
    upload = st.file_uploader("A table")
    return _from_paths([keep_upload(upload.name, upload.getvalue())] if upload else [])


def _from_paths(paths: list[Path]) -> Choice | None:
    if not paths:
        text.small(_TABLE_HELP)
        return None
    path = paths[0]
    read = partial(_read, path, sources.last_changes(paths if path.is_file() else []))
    found = columns.read_choosing(read, lambda one: Offer(one.headings), _LAYOUTS, str(path))
    if found is None:
        return None
    word_set, choices = found
    text.small(f"Read as {word_set.description}.")
    _preview(word_set)
    return {"words": str(path), **choices}, word_set.name


@st.cache_resource(max_entries=4, show_spinner="Reading the table")
def _read(path: Path, changes: str, **choices: Any) -> WordSet:
    return catalogue.load_words(path, **choices)


def _preview(word_set: WordSet) -> None:
    words, skipped = word_set.words, word_set.skipped
    count = len({word.label for word in words} - {""})
    labels = "1 label" if count == 1 else f"{count or 'no'} labels"
    read, left_out = st.tabs([f"Read: {len(words):,} rows, {labels}", f"Skipped: {len(skipped):,}"])
    table = pd.DataFrame(map(asdict, words[:_PREVIEW_ROWS]))[["row", "word", "label", "context"]]
    others = pd.DataFrame([word_set.metadata.get(row, {}) for row in table["row"]]).fillna("")
    read.dataframe(beside(table, others), hide_index=True, height=180)
    with left_out:
        if skipped:
            st.dataframe(pd.DataFrame(map(asdict, skipped)), hide_index=True, height=180)
        else:
            text.small("Every row can be used.")
    if skipped:
        more = f" {len(skipped) - 1:,} more are under Skipped." if len(skipped) > 1 else ""
        text.callout(f"Row {skipped[0].row} is skipped: {skipped[0].reason}{more}", "warning")
    text.small(*word_set.notes)
