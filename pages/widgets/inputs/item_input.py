"""Choosing words, texts or tokens, and previewing how they were read."""

from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from core.errors import LayerscopeError
from core.inputs.catalogue import builds
from core.inputs.catalogue.entries import Entry, names_of
from core.inputs.items.item_set import MAX_ROWS, ItemSet
from core.inputs.items.words import NoWordColumnError
from core.inputs.tables.table import SUFFIXES
from core.inputs.tasks.source import TaskSource
from core.inputs.units import ItemSource
from core.tabular import beside
from core.wording import counted

from ..page import text
from ..page.display import show_skipped
from . import columns, corpus_input, forms, sources
from .columns import Offer, Roles

_UNITS = {
    "word": "One word in each row, in its context",
    "text": "Each row's whole text",
    "token": "A sample of the tokens",
}
_HELP = (
    "A table (CSV, Excel, JSON or Parquet) with a text in each row, or with a word and its "
    "context. With a column of labels too, you also learn which layer separates them best. Or give "
    "any text files."
)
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


def choose_items() -> Choice | None:
    """Ask for the input, and for what in it gets a vector. None until that can be read."""
    upload = partial(forms.ask_for_files, "A table, or texts", several=True)
    names = names_of("word", "text", "corpus")
    return sources.choose("Your data", names, _from_entry, _from_paths, upload, _HELP)


def offer_of(item_set: ItemSet) -> Offer:
    return Offer(item_set.headings, item_set.used, is_guess=bool(item_set.columns))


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


def _choose_unit(units: list[str], usual: str, *depends_on: object) -> str:
    if len(units) == 1:
        return usual
    return st.radio(
        "What to compare the layers on",
        units,
        units.index(usual),
        _UNITS.__getitem__,
        horizontal=True,
        **forms.kept("unit", *depends_on),
    )


def _of_tokens(chosen: corpus_input.ChosenCorpus | None) -> Choice | None:
    if chosen is None:
        return None
    reading = {name: chosen.arguments.get(name) for name in ("columns", "encoding")}
    return {"words": chosen.arguments["corpus"], "unit": "token", **reading}


def _from_entry(entry: Entry) -> Choice | None:
    if entry.kind == "corpus":
        return _of_tokens(corpus_input.from_entry(entry))
    unit = _choose_unit(list(dict.fromkeys([entry.kind, "text"])), entry.kind, entry.name)
    if not sources.is_fetched(entry):
        return None
    preview(ItemSource(entry.name, unit).load())
    return {"words": entry.name, "unit": unit}


@st.cache_resource(max_entries=8, show_spinner="Reading the input")
def _likely_unit(path: Path, changes: str) -> str:
    """Words, if a table has a column of them; else the texts of a table; else tokens."""
    is_table = path.suffix.lower() in SUFFIXES
    try:
        return ItemSource(path, "word", MAX_ROWS).load().unit
    except NoWordColumnError:
        with suppress(LayerscopeError):
            return "text" if is_table else TaskSource(path, "text").load().unit
    except LayerscopeError:
        return "word" if is_table else "token"
    return "token"


def _from_paths(paths: list[Path]) -> Choice | None:
    path, unit = str(paths[0]), "token"
    if len(paths) == 1 and paths[0].is_file():
        unit = _choose_unit(list(_UNITS), _likely_unit(paths[0], sources.last_changes(paths)), path)
    if unit == "token":
        return _of_tokens(corpus_input.from_paths(paths))

    def read_table(**choices: Any) -> Any:
        # The sample is chosen later, so a table of any length must have a preview.
        return read(ItemSource(path, unit, MAX_ROWS, **choices))

    if (found := columns.read_choosing(read_table, offer_of, LAYOUTS[unit], path)) is None:
        return None
    preview(found[0])
    return {"words": path, "unit": unit, **found[1]}


def preview(item_set: ItemSet) -> None:
    items = item_set.items
    count = len({item.label for item in items} - {""})
    labels = counted(count, "label") if count else "no labels"
    kind = f" Read as {item_set.description}." if item_set.description else ""
    text.small(f"{counted(len(items), 'row')}, {labels}.{kind}")
    table = pd.DataFrame(map(asdict, items[:_PREVIEW_ROWS]))[["row", "word", "label", "context"]]
    if item_set.unit == "text":
        table = table.drop(columns="word").rename(columns={"context": "text"})
    others = pd.DataFrame([item_set.metadata.get(row, {}) for row in table["row"]]).fillna("")
    table = beside(table if count else table.drop(columns="label"), others)
    st.dataframe(table, hide_index=True, height=min(145, 35 * len(table) + 38))
    show_problems(item_set)


def show_problems(item_set: ItemSet) -> None:
    if skipped := item_set.skipped:
        text.callout(f"Row {skipped[0].row} is skipped: {skipped[0].reason}", "warning")
    if len(skipped) > 1:
        with st.expander(f"All {len(skipped):,} skipped rows"):
            show_skipped(list(map(asdict, skipped)), f"preview-{item_set.fingerprint[:6]}")
    text.small(*item_set.notes)
