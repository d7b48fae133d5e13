"""Read a word set: a table of words in context, validated row by row."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from ...errors import LayerscopeError
from ..reading import markup
from ..reading.decoding import TextFile, encoding_notes
from ..reading.files import InputFile
from ..tables import concordances
from ..tables.columns import Choices, Columns, UnclearColumnsError, fold
from ..tables.table import Row, Table, is_binary, name_rows, read_table
from ..tables.ufsac import read_ufsac
from ..text.spans import Span, find_spans, is_whole, span_at
from ..text.tokens import without_typography
from . import texts
from .item_set import (
    LABEL_HEADINGS,
    MAX_BYTES,
    Item,
    ItemSet,
    UnusableRowError,
    as_items,
    read_rows,
    require_enough,
)
from .labels import notes_on_missing_labels, read_labels

COLUMNS = Columns(
    {
        "word": ("word", "words", "target", "targetword", "token", "term", "mot", "wort"),
        "context": ("context", "sentence", "text", "contexte", "phrase", "kontext", "satz"),
        "label": LABEL_HEADINGS,
        "start": ("start", "offset", "debut", "startchar", "charstart"),
        "end": ("end", "fin", "endchar", "charend"),
        "span": ("span", "charspan", "offsets", "indexestargettoken"),
    },
    required=("word", "context"),
)
_KWIC = replace(
    concordances.COLUMNS, headings={**concordances.COLUMNS.headings, "label": LABEL_HEADINGS}
)
# 5:10, 5-10 or [5, 10]. A spreadsheet takes the first for a time, and saves it as 05:10:00.
_SPAN = re.compile(r"[(\[]?\s*(\d{1,9})\s*(?:[-:,;–\s]|\.\.)\s*(\d{1,9})(?::00)?\s*[)\]]?")


class NoWordColumnError(UnclearColumnsError):
    """The rows may be whole texts, but only the user can say so."""

    def __init__(self, error: UnclearColumnsError) -> None:
        advice = "Or give a vector to each whole text, or to each token of a corpus."
        super().__init__(f"{error} {advice}", error.headings, **error.remedy, unit="text")


def layouts(chosen: Choices) -> list[Columns]:
    """List the ways in which a table may give its words, the usual one first."""
    if any(chosen.get(role) for role in _KWIC.required):
        roles = {"node" if role == "word" else role: name for role, name in chosen.items() if name}
        return [_KWIC.with_choices(roles)]
    chosen = {role: name for role, name in chosen.items() if role not in _KWIC.required}
    words = COLUMNS.with_choices(chosen)
    if "start" in (start := fold(chosen.get("start", ""))):  # start1 goes with end1.
        words = replace(words, headings={**words.headings, "end": [start.replace("start", "end")]})
    by_span = [replace(words, required=("context", *ends)) for ends in (["span"], ["start", "end"])]
    if "word" not in chosen and ("span" in chosen or "end" in chosen):
        return [layout for layout in by_span if layout.required[-1] in chosen]
    return [words, *by_span, *([_KWIC.with_choices(chosen)] if set(chosen) <= {"label"} else [])]


def _open_table(file: InputFile, chosen: Choices) -> Table:
    root = "" if is_binary(file) else markup.root_of(text := TextFile(file))
    if root == "corpus":
        return read_ufsac(text)
    if root and text.head.startswith("<?xml"):
        raise LayerscopeError(
            f"{file.name} is XML but not UFSAC: it opens with <{root}>, not <corpus>. Give a table."
        )
    try:
        table = read_table(file, *layouts(chosen))
    except UnclearColumnsError as error:
        if concordances.neighbours(error.headings) and set(chosen) <= {"label"}:
            table = read_table(file, replace(_KWIC, required=("node",)).with_choices(chosen))
        elif "word" in chosen or set(map(fold, error.headings)) & set(COLUMNS.headings["word"]):
            raise
        else:
            raise NoWordColumnError(error) from None
    if "node" in table.used:
        table.every_row = map(concordances.as_word_row, table.every_row)
    return table


def read_words(
    path: Path, columns: Choices | None = None, encoding: str | None = None, seed: int | None = None
) -> ItemSet:
    """Read a user's table. A row that cannot be used is skipped, and its reason recorded.

    A table past the limit of rows needs a `seed`, with which some are drawn.
    """
    table = _open_table(InputFile.at(path, MAX_BYTES, encoding=encoding), columns or {})
    rows, unread = read_rows(table, path.name, seed)
    repeated: list[int] = []
    words, skipped = as_items(rows, partial(_read_row, repeated=repeated))
    if not words:
        require_enough(path.name, words, skipped)
    by_number, heading = {row.number: row for row in rows}, table.used.get("word", "word")
    metadata = {word.row: _other_columns(by_number[word.row], word, heading) for word in words}
    items, merged = read_labels(words)
    unlabelled = notes_on_missing_labels(items, table, bool(columns))
    notes = [*encoding_notes([table.text]), *table.notes, *_repeats(repeated), *unlabelled, *merged]
    return ItemSet(
        path.name,
        items,
        tuple(skipped),
        tuple(notes),
        table.description,
        tuple(table.headings),
        metadata,
        unread=unread,
        used=table.chosen,
    )


def _other_columns(row: Row, word: Item, heading: str) -> dict[str, str]:
    """Beside a span, the word column may hold a lemma, which the word as written replaces."""
    listed = _normalise(row.cells.get("word", ""))
    return {heading: listed, **row.others} if listed and listed != word.word else row.others


def from_values(values: Iterable[object]) -> ItemSet:
    """Take words from a program, each as (word, context) or (word, context, start)."""
    rows = (_as_row(number, value) for number, value in enumerate(values, start=1))
    words, skipped = as_items(rows, partial(_read_row, repeated=[]))
    return ItemSet("the words", tuple(words), tuple(skipped))


def _as_row(number: int, value: object) -> Row:
    if _is_missing(value):
        return Row(number, problem="it is empty.")
    if not isinstance(value, tuple | list) or len(value) not in (2, 3):
        raise LayerscopeError(
            f"Item {number} is not a word in context. Give each as a pair, such as "
            '("bank", "We sat on the bank.").'
        )
    written = ("" if _is_missing(cell) else str(cell) for cell in value)
    return Row(number, dict(zip(("word", "context", "start"), written, strict=False)))


def _is_missing(value: Any) -> bool:
    """Whether it is None, or what pandas holds in an empty cell."""
    return pd.api.types.is_scalar(value) and pd.isna(value)


def _normalise(text: str) -> str:
    return " ".join(texts.clean(text).split())


def _as_printed(text: str) -> str:
    """Clean the text, and also spell out ligatures and drop invisible characters."""
    return texts.clean(without_typography(text))


def _read_row(row: Row, repeated: list[int]) -> Item:
    """A row whose word occurs more than once in its context is added to `repeated`."""
    # The text is changed no more than is needed to find the word.
    try:
        word, context, spans = _locate(row.cells, texts.clean)
    except UnusableRowError as error:
        try:
            word, context, spans = _locate(row.cells, _as_printed)
        except UnusableRowError:
            raise error from None
    if len(spans) > 1:
        repeated.append(row.number)
    return Item(row.number, word, context, *spans[0], _normalise(row.cells.get("label", "")))


def _locate(cells: dict[str, str], clean: Callable[[str], str]) -> tuple[str, str, list[Span]]:
    """Return the cleaned word and context, and the word's possible spans, the best first."""
    typed = cells["context"]
    word, context = _normalise(clean(cells.get("word", ""))), clean(typed)
    offset = cells.get("start", "").strip()

    def moved(position: int) -> int:
        """Convert a position in the context as typed to one in the cleaned context."""
        return len(clean(typed[:position] + "x")) - 1

    if given := _given_span(cells):
        # The offsets may also have been counted before spaces were added or accents decomposed.
        for start, end in ((moved(given[0]), len(clean(typed[: given[1]]))), given):
            listed = span_at(word, context, start) if word else None
            if listed and listed[1] - end in (0, 1):  # Some files count the end inclusively.
                return word, context, [listed]
            if given[1] <= len(typed) and is_whole(context, (start, end)):
                return context[start:end], context, [(start, end)]
        if context and (not word or _SPAN.fullmatch(offset)):
            raise UnusableRowError(
                f"characters {given[0]} to {given[1]} of its context are not a whole word. Count "
                "from 0, and end the span just after the word."
            )
    if not word or not context:
        raise UnusableRowError(f"the {'context' if word else 'word'} is empty. Fill it in.")
    if offset:
        at = _whole_number(offset)
        if at is None:
            raise UnusableRowError(f'the start "{offset}" is not a whole number from 0 up.')
        if span := span_at(word, context, moved(at)) or span_at(word, context, at):
            return word, context, [span]
        raise UnusableRowError(
            f'"{word}" does not begin at character {at} of its context. Count from 0, or leave '
            "the start empty."
        )
    if spans := find_spans(word, context):
        return word, context, spans
    raise UnusableRowError(
        f'"{word}" is not in its context as a whole word. Check the spelling, or give its '
        'offset in a "start" column.'
    )


def _whole_number(written: str) -> int | None:
    try:
        number = float(written.replace(",", "."))
    except ValueError:
        return None
    return int(number) if 0 <= number < 10**9 and number.is_integer() else None


def _given_span(cells: dict[str, str]) -> Span | None:
    """Read a span from the start and end columns, or from one cell such as 5:10."""
    start, end = (_whole_number(cells.get(role, "")) for role in ("start", "end"))
    if start is not None:
        return None if end is None else (start, end)
    found = _SPAN.fullmatch(cells.get("start", "").strip() or cells.get("span", "").strip())
    return (int(found[1]), int(found[2])) if found else None


def _repeats(rows: Sequence[int]) -> list[str]:
    note = (
        f"{name_rows(rows)}: the word occurs more than once in its context, and the first exact "
        'match is used. Choose another in a "start" column.'
    )
    return [note] if rows else []
