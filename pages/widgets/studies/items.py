"""Following one word, text or token of a result, and reading it in full."""

from typing import Any

import pandas as pd
import streamlit as st

from core import environment
from core.inputs.catalogue.item_sources import source_in_words
from core.studies.items.result import ItemResult
from core.studies.result import Result
from core.tasks.rows import types_of

from ..inputs import sources
from ..page import display, frame, text, url

_MAX_SENTENCES, _FEW = 5, 3
_LONGEST_TEXT = 600


def list_skipped(result: Result[Any]) -> None:
    if skipped := result.manifest["skipped"]:
        with frame.side().expander(f"Skipped rows ({len(skipped):,})", len(skipped) <= _FEW):
            display.show_skipped(skipped, result.id)


def follow(mark: dict[str, Any]) -> None:
    url.write("word", int(mark["row"]))


def choose(result: ItemResult[Any], width: int) -> int | None:
    """A search box over the items. Returns the chosen one's row."""
    columns = map(list, (result.words["row"], result.short_names(), result.words["label"]))
    names = {
        row: f"{word[:40]} ({f'{label[:30]}, ' if label else ''}row {row})"
        for row, word, label in zip(*columns, strict=True)
    }
    return url.search(f"Find a {result.unit}", "word", names, width)


def show_in_full(result: ItemResult[Any], row: int) -> None:
    """Show the row's text or sentence, then the other rows with the same word."""
    if "context" not in (items := result.readable_words()):
        offer_text(result, row)
        return
    types = types_of(items, result.unit)
    same = items[types == types[items["row"] == row].item()]
    same = same.sort_values("row", key=lambda rows: rows != row, kind="stable")
    show(result, same.head(_MAX_SENTENCES))
    if len(same) > _MAX_SENTENCES:
        text.small(f"And {len(same) - _MAX_SENTENCES:,} more rows with this {result.unit}.")


def show(result: ItemResult[Any], items: pd.DataFrame, longest: int = _LONGEST_TEXT) -> None:
    """Show some rows of `readable_words`. A text is cut to its `longest` characters."""
    with st.container(gap=None):
        for item in items.to_dict("records"):
            source = _source(result, item["source"])
            note = " · ".join(filter(None, [item["label"], f"row {item['row']}", source]))
            if "context" not in item:
                text.sentence(item["word"], 0, 0, note)
            elif result.unit == "text":
                text.sentence(item["context"], 0, 0, note, longest)
            else:
                text.sentence(item["context"], item["start"], item["end"], note)


def _source(result: ItemResult[Any], stored: str) -> str:
    return source_in_words(stored) if result.catalogue_entry else stored


def offer_text(result: ItemResult[Any], row: int) -> None:
    """Say why a row's text is not here, and offer to fetch it if it is public."""
    item = result.words[result.words["row"] == row].iloc[0]
    noun = "text" if result.unit == "text" else "sentence"
    name = f"Row {row}" if result.unit == "text" else f"“{item['word']}”, in row {row},"
    if result.catalogue_entry is None:
        text.small(f"This result was published without its {noun}s. {name} is in the original.")
        return
    origin = _source(result, item["source"]) or result.catalogue_entry.name
    text.small(f"{name} comes from {origin}. Its {noun} is public, but has to be fetched.")
    source = result.settings.source
    if environment.read_only():
        text.small("Run Layerscope on your own machine to fetch it, or open a result on starter.")
    elif source.built():
        text.small(f"The data has changed since. Run the analysis again to see its {noun}s.")
    else:
        sources.offer_fetch(f"Fetch the {noun}s", source.load)
