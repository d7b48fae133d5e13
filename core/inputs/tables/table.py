"""Read a table in any supported format, as a stream of rows with the wanted columns."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice, tee
from typing import Any

from ...errors import LayerscopeError
from ..reading.decoding import TextFile
from ..reading.files import InputFile
from . import chats, delimited, records, workbooks
from .columns import Columns, UnclearColumnsError, columns_in_words
from .headers import SEARCHED_ROWS, filled, find_header

SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    *(".json", *records.JSON_LINES, ".parquet"),
)
_NESTED_ROLES = {*chats.COLUMN_ROLES, "label"}


@dataclass(frozen=True)
class Row:
    """A row, numbered as a spreadsheet shows it. If it has a `problem`, it has no cells.

    `cells` are by role. `others` are the remaining cells that are not blank, by heading. A row that
    is empty, or repeats the header, `is_filler`.
    """

    number: int
    cells: dict[str, str] = field(default_factory=dict)
    others: dict[str, str] = field(default_factory=dict)
    problem: str = ""
    is_filler: bool = False


@dataclass
class Table:
    """An open table. `headings` is its header or first row; `used` names each role's column."""

    format: str
    every_row: Iterator[Row]
    headings: list[str]
    used: dict[str, str]
    text: TextFile | None = None
    notes: list[str] = field(default_factory=list)
    header_row: int = 0
    skipped: dict[int, str] = field(default_factory=dict)

    @property
    def rows(self) -> Iterator[Row]:
        """The rows that have cells. Any other but a filler goes to `skipped`."""
        for row in self.every_row:
            if not row.problem:
                yield row
            elif not row.is_filler:
                self.skipped[row.number] = row.problem

    @property
    def description(self) -> str:
        kind = f"{self.text.encoding}, {self.format}" if self.text else self.format
        return f"{kind}; {columns_in_words(self.used)}"

    @property
    def chosen(self) -> dict[str, str]:
        """The columns that are `used`, as a user would choose them: by heading, or by number."""
        names = {name: name for name in self.headings}
        if not names.keys() & set(self.used.values()):
            names = {f"column {n}": str(n) for n in range(1, len(self.headings) + 1)}
        return {role: names[name] for role, name in self.used.items() if name in names}


def empty_rows(start: int, stop: int) -> Iterator[Row]:
    return (Row(number, problem="it is empty.", is_filler=True) for number in range(start, stop))


def name_rows(rows: Iterable[int], most: int = 10) -> str:
    """List row numbers for a message: "Row 4", "Rows 4, 9" or "Rows 4, 9 and 12 more"."""
    numbers = [str(row) for row in sorted(rows)]
    more = f" and {len(numbers) - most} more" if len(numbers) > most else ""
    return f"Row{'s' * (len(numbers) > 1)} {', '.join(numbers[:most])}{more}"


def skipped_notes(name: str, reasons: Mapping[int, str]) -> list[str]:
    """Write one note on the rows that were skipped, or no note if there are none."""
    rows = name_rows(reasons).lower()
    return [f"Left out of {name}: {rows}. Row {n}: {reasons[n]}" for n in sorted(reasons)[:1]]


def is_binary(file: InputFile) -> bool:
    return workbooks.is_workbook(file) or records.is_parquet(file)


def read_table(file: InputFile, *layouts: Columns) -> Table:
    """Open a table in whichever layout it has. If it has none, the error names the first."""
    if workbooks.is_workbook(file):
        return _workbook(file, layouts)
    if records.is_parquet(file):
        return _from_records(records.parquet(file), file.name, layouts, "Parquet", None)
    text = TextFile(file)
    if not records.is_json(text):
        return _delimited(text, layouts)
    kind, found = records.from_json(text, any(chats.MESSAGES in one.headings for one in layouts))
    return _from_records(found, file.name, layouts, kind, text)


def headings_of(file: InputFile) -> list[str]:
    """The row that is likeliest to be a table's header. It is empty if the file cannot be read."""
    try:
        return read_table(file, Columns({"none": ("\0",)}, ("none",))).headings
    except UnclearColumnsError as error:
        return error.headings
    except LayerscopeError:
        return []


def _delimited(text: TextFile, layouts: Sequence[Columns]) -> Table:
    heads = {s: delimited.first_rows(text.head, s, SEARCHED_ROWS) for s in delimited.SEPARATORS}
    headers = {s: find_header(head, layouts) for s, head in heads.items()}
    # A one-column header fits any separator. Tabs then win, since they split no sentence.
    widths = {s: len(heads[s][header[0]]) for s, header in headers.items() if header}
    if widths:
        separator = max(widths, key=widths.__getitem__)
    else:
        separator = delimited.likeliest_separator(text.head)
        if not layouts[0].numbered:
            next(text.lines(), None)  # If the first line is too long, report that instead.
            raise layouts[0].not_found(text.name, heads[separator])
    if widths.get(separator) == 1 and text.file.suffix == ".csv":
        return _from_rows(
            delimited.one_column(text.lines()), text.name, layouts, "one column", text
        )
    rows = delimited.rows(text.lines(), separator, text.name)
    kind = f"separated by {delimited.SEPARATORS[separator]}"
    return _from_rows(rows, text.name, layouts, kind, text)


def _workbook(file: InputFile, layouts: Sequence[Columns]) -> Table:
    """Read the first sheet that has the wanted header."""
    heads = {
        title: (find_header(rows[:SEARCHED_ROWS], layouts), rows)
        for title, rows in workbooks.sheets(file).items()
        if any(map(filled, rows[:SEARCHED_ROWS]))
    }
    if not heads:
        raise LayerscopeError(f"{file.name} has no table, or its tables are empty.")
    title, *others = sorted(heads, key=lambda title: heads[title][0] is None)
    kind = {".docx": "Word", ".ods": "OpenDocument"}.get(file.suffix, "Excel")
    table = _from_rows(heads[title][1], file.name, layouts, f"{kind}, {title}", None)
    if others:
        table.notes.append(f"{file.name}: only {title} is read, and not {', '.join(others)}.")
    return table


def _from_rows(
    rows: Iterable[list[str]],
    name: str,
    layouts: Sequence[Columns],
    kind: str,
    text: TextFile | None,
) -> Table:
    # Blank lines and a sheet's empty rows show only as gaps in the numbers, so none ends a table.
    ahead, numbered = tee(
        (number, row) for number, row in enumerate(rows, start=1) if (text and row) or filled(row)
    )
    head = list(islice(((number, row) for number, row in ahead if filled(row)), SEARCHED_ROWS))
    header: list[str] | None = None
    header_row, notes = 0, []
    if found := find_header([row for _, row in head], layouts):
        at, layout = found
        header_row, header = head[at]
        if at > 1 and all(filled(row) >= filled(header) for _, row in head[at - 2 : at]):
            notes.append(
                f"{name}: row {header_row} is read as the header, and no row above it is read."
            )
        positions, width = layout.locate(header, f"{name}, row {header_row}"), len(header)
        headings = [cell.strip() for cell in header]
        names = _distinct(headings)
    else:
        positions, widths = layouts[0].numbered, sorted(len(row) for _, row in head)
        width = widths[len(widths) // 2] if head else 0
        if not positions or not all(0 <= at < width for at in positions.values()):
            raise layouts[0].not_found(name, [row for _, row in head])
        headings = [cell.strip() for cell in next(row for _, row in head if len(row) >= width)]
        names = _distinct([""] * width)
    spare = [at for at in range(width) if at not in positions.values()]

    def read() -> Iterator[Row]:
        previous = header_row
        for number, row in numbered:
            if number <= header_row:
                continue
            # Among several columns an empty row has its separators, so a blank line is not one.
            if not text or width == 1:
                yield from empty_rows(previous + 1, number)
            previous = number
            if not "".join(row).strip():
                if width == 1 or len(row) > 1:
                    yield from empty_rows(number, number + 1)
            elif row == header:
                yield Row(number, problem="it repeats the header.", is_filler=True)
            elif text and filled(row[width:]):
                advice = "Put a cell that contains the separator in quotation marks."
                problem = f"it has {len(row)} cells, where the table has {width}. {advice}"
                yield Row(number, problem=problem)
            else:
                padded = [*row, *[""] * width]
                others = {names[at]: value for at in spare if (value := padded[at].strip())}
                yield Row(number, {role: padded[at] for role, at in positions.items()}, others)

    used = {role: names[at] for role, at in positions.items()}
    return Table(kind, read(), headings, used, text, notes, header_row)


def _distinct(headings: Sequence[str]) -> list[str]:
    """Name each column by its heading, or by its number if the heading is blank or repeated."""
    return [
        heading if heading and headings.index(heading) == at else f"column {at + 1}"
        for at, heading in enumerate(headings)
    ]


def _from_records(
    found: records.Records,
    name: str,
    layouts: Sequence[Columns],
    kind: str,
    text: TextFile | None,
) -> Table:
    not_object = "it is not a JSON object. Write one object on each line."
    head = list(islice(found, SEARCHED_ROWS))
    key_lists = [list(record) for _, record in head if record]
    if head and not key_lists:
        raise LayerscopeError(f"{name}, row {head[0][0]}: {not_object}")
    fitting = [(keys, one) for keys in key_lists for one in layouts if one.is_header(keys)]
    if not fitting:
        raise layouts[0].not_found(name, key_lists)
    headings, layout = fitting[0]
    used = {role: headings[at] for role, at in layout.locate(headings, name).items()}
    required = [used[role] for role in layout.required]

    @lru_cache(maxsize=64)
    def keys_by_role(keys: tuple[str, ...]) -> dict[str, str]:
        """Empty if a required key is missing."""
        if not layout.is_header(keys) and not set(required) <= set(keys):
            return {}
        return {role: keys[at] for role, at in layout.locate(keys, name).items()}

    def read() -> Iterator[Row]:
        for number, record in chain(head, found):
            if record is None:
                yield Row(number, problem=not_object)
            elif not (keys := keys_by_role(tuple(record))):
                yield Row(number, problem=f"it needs the keys {' and '.join(required)}.")
            elif any(_is_nested(record[keys[role]]) for role in keys.keys() - _NESTED_ROLES):
                yield Row(number, problem="it has a list or an object where text is needed.")
            else:
                cells = {role: _as_cell(record[key]) for role, key in keys.items()}
                rest = {key: value for key, value in record.items() if key not in keys.values()}
                yield Row(number, cells, dict(_flattened(rest)))

    return Table(kind, read(), headings, used, text)


def _is_nested(value: object) -> bool:
    """Whether a value is a list or an object. A span such as [5, 10] counts as a plain value."""
    if isinstance(value, list):
        return len(value) != 2 or not all(isinstance(item, int) for item in value)
    return isinstance(value, dict)


def _as_cell(value: object) -> str:
    """A list or an object is written as JSON, as a spreadsheet would hold it."""
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return workbooks.as_text(value)


def _flattened(record: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Yield each value as text. {"meta": {"year": 2020}} gives the name "meta.year"."""
    for key, value in record.items():
        if isinstance(value, dict) and not prefix:
            yield from _flattened(value, f"{key}.")
        elif text := _as_cell(value).strip():
            yield prefix + key, text
