"""Read whole texts: a table with a text in each row, or a .txt file with one on each line."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...errors import LayerscopeError
from ..reading.decoding import TextFile, encoding_notes
from ..reading.files import InputFile
from ..tables.columns import Choices, Columns, UnclearColumnsError
from ..tables.table import Row, Table, empty_rows
from ..tables.text_columns import TEXT_HEADINGS, read_text_table
from .item_set import (
    LABEL_HEADINGS,
    MAX_BYTES,
    Item,
    ItemSet,
    UnusableRowError,
    as_items,
    merge_labels,
    notes_on_missing_labels,
    read_rows,
)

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

    def rows() -> Iterator[Row]:
        previous = 0
        for number, line in enumerate(text.lines(), start=1):
            if line.strip():
                yield from empty_rows(previous + 1, number)
                yield Row(number, {"text": line})
                previous = number

    return Table("a text on each line", rows(), [], {"text": "the line"}, text)


def _open_table(file: InputFile, chosen: Choices) -> Table:
    def may_be_lines() -> bool:
        return file.suffix == ".txt" and "text" not in chosen and "\t" not in TextFile(file).head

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
    table = _open_table(InputFile.at(path, MAX_BYTES, encoding=encoding), columns or {})
    rows, unread = read_rows(table, path.name, seed)
    found, skipped = as_items(rows, _read_row)
    if not found:
        cause = f"Row {skipped[0].row}: {skipped[0].reason}" if skipped else "Add some rows."
        raise LayerscopeError(f"{path.name} has no usable text. {cause}")
    items, merged = merge_labels(found)
    unlabelled = notes_on_missing_labels(items, table, "label" in (columns or {}))
    return ItemSet(
        path.name,
        items,
        tuple(skipped),
        (*encoding_notes([table.text]), *table.notes, *unlabelled, *merged),
        table.description,
        tuple(table.headings),
        {row.number: row.others for row in rows},
        "text",
        unread,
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
