"""Read whole texts: a table with a text in each row, or a .txt file with one on each line."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ...errors import LayerscopeError
from ..reading.decoding import TextFile, encoding_notes
from ..reading.files import InputFile, only_table
from ..tables.columns import Choices, Columns, UnclearColumnsError
from ..tables.fasttext import is_fasttext, text_and_labels
from ..tables.table import Row, Table, empty_rows, is_binary
from ..tables.text_columns import TEXT_HEADINGS, read_text_table
from .item_set import (
    LABEL_HEADINGS,
    MAX_BYTES,
    Item,
    ItemSet,
    UnusableRowError,
    as_items,
    read_rows,
)
from .labels import notes_on_missing_labels, one_hot_labels, read_labels

_TEXT_HEADINGS = (
    *TEXT_HEADINGS,
    *("title", "titre", "titel", "question", "review", "comment", "abstract", "tweet"),
)
COLUMNS = Columns({"text": _TEXT_HEADINGS, "label": LABEL_HEADINGS}, required=("text",))
_OPENING = 60


def clean(text: str) -> str:
    """Remove only what saving a file can change: its line ends, composed accents, outer spaces."""
    composed = unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ")
    return re.sub(r"\r\n?", "\n", composed).strip()


def as_item(row: int, text: str, label: str = "", source: str = "") -> Item:
    words = " ".join(text[: 4 * _OPENING].split())
    opening = words if len(words) <= _OPENING else f"{words[: _OPENING - 1].rstrip()}…"
    return Item(row, opening, text, 0, len(text), label, source)


def _lines(file: InputFile) -> Table:
    text = TextFile(file)
    has_labels = is_fasttext(text)

    def rows() -> Iterator[Row]:
        previous = 0
        for number, line in enumerate(text.lines(), start=1):
            if line.strip():
                yield from empty_rows(previous + 1, number)
                own, labels = text_and_labels(line) if has_labels else (line, [])
                yield Row(number, {"text": own, "label": str(labels)})
                previous = number

    used = {"text": "the line"} | ({"label": "__label__"} if has_labels else {})
    return Table("a text on each line", rows(), [], used, text)


def open_table(file: InputFile, chosen: Choices) -> Table:
    def may_be_lines() -> bool:
        return file.suffix == ".txt" and "text" not in chosen and "\t" not in TextFile(file).head

    if not is_binary(file) and is_fasttext(TextFile(file)):
        return _lines(file)
    try:
        table = read_text_table(file, COLUMNS, chosen)
    except UnclearColumnsError:
        if may_be_lines():
            return _lines(file)
        raise
    # A later line that only says "Question" or "Title" is one of the texts, and not a header.
    if table.text and table.header_row > 1 and len(table.headings) == 1 and may_be_lines():
        first_line = table.text.head.splitlines()[0]
        return table if [first_line.strip()] == table.headings else _lines(file)
    return table


def read_texts(
    path: Path, columns: Choices | None = None, encoding: str | None = None, seed: int | None = None
) -> ItemSet:
    """Read a user's texts. A row that cannot be used is skipped, and its reason recorded.

    A table past the limit of rows needs a `seed`, with which some are drawn.
    """
    with only_table(path, MAX_BYTES, encoding) as file:
        return from_table(path.name, open_table(file, columns or {}), columns or {}, seed)


def from_table(name: str, table: Table, chosen: Choices, seed: int | None) -> ItemSet:
    rows, unread = read_rows(table, name, seed)
    is_unlabelled = "label" not in table.used and "label" not in chosen
    if is_unlabelled and (labels := one_hot_labels([row.others for row in rows])):
        table.used["label"] = "the columns of 0 and 1"
        rows = [
            replace(row, cells=row.cells | {"label": own})
            for row, own in zip(rows, labels, strict=True)
        ]
    found, skipped = as_items(rows, _read_row)
    if not found:
        cause = f"Row {skipped[0].row}: {skipped[0].reason}" if skipped else "Add some rows."
        raise LayerscopeError(f"{name} has no usable text. {cause}")
    items, merged = read_labels(found)
    unlabelled = notes_on_missing_labels(items, table, "label" in chosen)
    return ItemSet(
        name,
        items,
        tuple(skipped),
        (*encoding_notes([table.text]), *table.notes, *unlabelled, *merged),
        table.description,
        tuple(table.headings),
        {row.number: row.others for row in rows},
        "text",
        unread,
        used=table.chosen,
    )


def from_values(values: Iterable[object]) -> ItemSet:
    """Take texts from a program, as the rows of a table numbered from 1."""
    rows = (
        Row(number, {"text": value})
        if isinstance(value, str)
        else Row(number, problem=f"it is {type(value).__name__}, not text.")
        for number, value in enumerate(values, start=1)
    )
    found, skipped = as_items(rows, _read_row)
    return ItemSet("the texts", tuple(found), tuple(skipped), unit="text")


def _read_row(row: Row) -> Item:
    if not (text := clean(row.cells.get("text", ""))):
        raise UnusableRowError("the text is empty. Fill it in.")
    return as_item(row.number, text, " ".join(clean(row.cells.get("label", "")).split()))
