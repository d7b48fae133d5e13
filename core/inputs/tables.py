"""Read a table in any supported format, as a stream of rows with the wanted columns."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from ..errors import LayerscopeError
from . import delimited, workbooks
from .columns import Columns
from .decoding import TextFile
from .files import InputFile

_JSON_LINES = (".jsonl", ".ndjson")
SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", *_JSON_LINES)
_HEADER_SEARCH = 30
Row = tuple[int, dict[str, str] | str]
"""A row's number as a spreadsheet shows it, and its cells by role or why it cannot be read."""


@dataclass
class Table:
    """An open table. `headings` is its header or first row; `used` names each role's column."""

    format: str
    rows: Iterator[Row]
    headings: list[str]
    used: dict[str, str]
    text: TextFile | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def description(self) -> str:
        """Describe the encoding, format and columns. The encoding is known after the last row."""
        kind = f"{self.text.encoding}, {self.format}" if self.text else self.format
        return f"{kind}; " + ", ".join(f'{role} = "{name}"' for role, name in self.used.items())


def name_rows(rows: Iterable[int], most: int = 10) -> str:
    """List row numbers for a message: "Row 4", "Rows 4, 9" or "Rows 4, 9 and 12 more"."""
    numbers = [str(row) for row in sorted(rows)]
    more = f" and {len(numbers) - most} more" if len(numbers) > most else ""
    return f"Row{'s' * (len(numbers) > 1)} {', '.join(numbers[:most])}{more}"


def skipped_notes(name: str, reasons: Mapping[int, str]) -> list[str]:
    """Write one note on the rows that were skipped, or no note if there are none."""
    rows = name_rows(reasons).lower()
    return [f"Left out of {name}: {rows}. Row {n}: {reasons[n]}" for n in sorted(reasons)[:1]]


def read_table(file: InputFile, columns: Columns) -> Table:
    if workbooks.is_workbook(file):
        return _workbook(file, columns)
    text = TextFile(file)
    if "".join(text.head[:200].split()).startswith('[{"'):
        raise LayerscopeError(f"{file.name} is one JSON list. Write one object on each line.")
    if text.head.startswith("{") or file.suffix in _JSON_LINES:
        return _json_lines(text, columns)
    heads = {s: delimited.first_rows(text.head, s, _HEADER_SEARCH) for s in delimited.SEPARATORS}
    # A one-column header fits any separator. Tabs then win, since they split no sentence.
    widths = {s: len(row) for s in heads for row in heads[s][::-1] if columns.is_header(row)}
    if widths:
        separator = max(widths, key=widths.__getitem__)
    else:
        separator = delimited.likeliest_separator(text.head)
        if not columns.numbered:
            next(text.lines(), None)  # If the first line is too long, report that instead.
            raise columns.not_found(file.name, heads[separator])
    rows = delimited.rows(text.lines(), separator, file.name)
    kind = f"separated by {delimited.SEPARATORS[separator]}"
    return _from_rows(rows, file.name, columns, kind, text)


def _is_blank(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip()


def _from_rows(
    rows: Iterator[list[str]], name: str, columns: Columns, kind: str, text: TextFile | None
) -> Table:
    numbered = enumerate(rows, start=1)
    head = list(islice((row for row in numbered if not _is_blank(row[1])), _HEADER_SEARCH))
    header: list[str] | None = None
    at = next((n for n, (_, row) in enumerate(head) if columns.is_header(row)), None)
    if at is not None:
        (number, header), head = head[at], head[at + 1 :]
        positions = columns.locate(header, f"{name}, row {number}")
        headings = [cell.strip() for cell in header]
        used, width = {role: headings[at] for role, at in positions.items()}, len(header)
    else:
        positions, widths = columns.numbered, sorted(len(row) for _, row in head)
        width = widths[len(widths) // 2] if head else 0
        if not positions or not all(0 <= at < width for at in positions.values()):
            raise columns.not_found(name, [row for _, row in head])
        headings = [cell.strip() for cell in next(row for _, row in head if len(row) >= width)]
        used = {role: f"column {at + 1}" for role, at in positions.items()}

    def records() -> Iterator[Row]:
        for number, cells in chain(head, numbered):
            if _is_blank(cells) or cells == header:
                continue
            if text and not _is_blank(cells[width:]):
                advice = "Put a cell that contains the separator in quotation marks."
                yield number, f"it has {len(cells)} cells, where the table has {width}. {advice}"
            else:
                padded = [*cells, *[""] * width]
                yield number, {role: padded[at] for role, at in positions.items()}

    return Table(kind, records(), headings, used, text)


def _workbook(file: InputFile, columns: Columns) -> Table:
    """Read the first sheet that has the wanted header."""
    sheets = []
    for title, rows in workbooks.sheets(file):
        head = list(islice(rows, _HEADER_SEARCH))
        if not all(map(_is_blank, head)):
            sheets.append((not any(map(columns.is_header, head)), title, chain(head, rows)))
    if not sheets:
        raise columns.not_found(file.name, [])
    (_, title, chosen), *others = sorted(sheets, key=lambda sheet: sheet[0])
    table = _from_rows(chosen, file.name, columns, f'Excel, sheet "{title}"', None)
    if others:
        names = ", ".join(f'"{name}"' for _, name, _ in others)
        table.notes.append(f'{file.name}: only the sheet "{title}" is read, and not {names}.')
    return table


def _objects(text: TextFile) -> Iterator[tuple[int, dict[str, object] | None]]:
    for number, line in enumerate(text.lines(), start=1):
        if line.strip():
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            if isinstance(record, dict) and isinstance(inner := record.get("translation"), dict):
                record = inner  # The layout of parallel text on the Hugging Face hub.
            yield number, record if isinstance(record, dict) else None


def _json_lines(text: TextFile, columns: Columns) -> Table:
    not_object = "it is not a JSON object. Write one object on each line."
    head = [list(record) for _, record in islice(_objects(text), _HEADER_SEARCH) if record]
    if not head:
        raise LayerscopeError(f"{text.name}, line 1: {not_object}")
    if (keys := next(filter(columns.is_header, head), None)) is None:
        raise columns.not_found(text.name, head)
    used = {role: keys[at] for role, at in columns.locate(keys, text.name).items()}
    required = [used[role] for role in columns.required]

    def records() -> Iterator[Row]:
        for number, record in _objects(text):
            if record is None:
                yield number, not_object
            elif not columns.is_header(list(record)) and not set(required) <= set(record):
                yield number, f"it needs the keys {' and '.join(required)}."
            else:
                values = list(record.values())
                places = columns.locate(list(record), f"{text.name}, line {number}")
                cells = {role: values[at] for role, at in places.items()}
                if any(isinstance(value, list | dict) for value in cells.values()):
                    yield number, "it has a list or an object where text is needed."
                else:
                    yield number, {role: workbooks.as_text(value) for role, value in cells.items()}

    return Table("JSON Lines", records(), keys, used, text)
