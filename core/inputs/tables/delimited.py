"""Split comma-, semicolon-, bar- or tab-separated text into rows of cells."""

import csv
import io
import re
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from ...errors import LayerscopeError
from ..reading.decoding import MAX_LINE

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
_CSV_LOCK = threading.Lock()


def csv_rows(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    """The rows as `csv` reads them, with cells of any length.

    Its limit on a cell is the whole process's, so it is raised only while a row is read.
    """
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    while True:
        with _CSV_LOCK:
            usual = csv.field_size_limit(MAX_LINE)
            try:
                row = next(reader, None)
            finally:
                csv.field_size_limit(usual)
        if row is None:
            return
        yield row


def first_rows(text: str, separator: str, count: int) -> list[list[str]]:
    """Read the first rows without checking their quotation marks, to look for the header."""
    lines = io.StringIO(text, newline="")
    found = _tab_rows(lines) if separator == "\t" else csv_rows(lines, separator)
    return list(islice(found, count))


def likeliest_separator(text: str) -> str:
    """Guess the separator: the one that most often gives rows of the same width (two or more)."""

    def score(separator: str) -> tuple[int, int]:
        sample = first_rows(text, separator, 200)
        widths = Counter(len(row) for row in sample if len(row) > 1)
        # Sentences hold commas and semicolons of their own, but hardly ever a tab.
        regular = max(widths.values(), default=0) * (2 if separator == "\t" else 1)
        # To break ties: the right separator also removes the quotation marks around whole cells.
        return regular, -sum(cell.count('"') for row in sample for cell in row)

    return max(SEPARATORS, key=score)


def rows(lines: Iterable[str], separator: str, name: str) -> Iterator[list[str]]:
    """Yield every row, even empty ones, so that row numbers match those in a spreadsheet."""
    return _tab_rows(lines) if separator == "\t" else _quoted_rows(lines, separator, name)


def one_column(lines: Iterable[str]) -> Iterator[list[str]]:
    """Like `rows`, where nothing separates cells. NUL, which no text holds, stands in for a tab."""
    for row in _tab_rows(line.replace("\t", "\0") for line in lines):
        yield [cell.replace("\0", "\t") for cell in row]


def _quoted_rows(lines: Iterable[str], separator: str, name: str) -> Iterator[list[str]]:
    # A space between a closing quotation mark and the line's end is harmless; csv refuses it.
    trimmed = (re.sub(r'(?<=") +(?=[\r\n]*\Z)', "", line) for line in lines)
    line = 1
    try:
        for row in csv_rows(trimmed, separator, strict=True):
            yield row
            line += 1 + sum(cell.count("\n") for cell in row)
    except csv.Error:
        raise LayerscopeError(
            f"{name}, line {line}: a cell opens with a quotation mark that does not close at the "
            'cell\'s end. Put the whole cell in quotation marks and double those inside it ("").'
        ) from None


# A spreadsheet quotes a cell that holds a quotation mark or a line break. Other tools never quote,
# so a mark that does not wrap a whole cell is just a character, and cannot merge rows.
_TAB_CELL = re.compile(r'(?:"((?:[^"\t]++|"")*+)"|([^\t\r\n]*))(\t|\r\n|\r|\n|\Z)')
_OPEN_CELL = re.compile(r'(?:\A|\t)"(?:[^"\t]++|"")*+\Z')
_STILL_OPEN = re.compile(r'(?:[^"\t]++|"")*+\Z')


def _tab_rows(lines: Iterable[str]) -> Iterator[list[str]]:
    pending: list[str] = []
    for line in lines:
        if not pending and '"' not in line:
            yield cells.split("\t") if (cells := line.rstrip("\r\n")) else []
            continue
        may_go_on = _OPEN_CELL.search(line) or (pending and _STILL_OPEN.match(line))
        pending.append(line)
        if not may_go_on:
            yield from _cells("".join(pending))
            pending = []
    yield from _cells("".join(pending))


def _cells(text: str) -> Iterator[list[str]]:
    row: list[str] = []
    for cell in _TAB_CELL.finditer(text):
        if cell.start() == len(text) and not row:
            return
        quoted, plain, end = cell.groups()
        row.append(plain if quoted is None else quoted.replace('""', '"'))
        if end != "\t":
            yield [] if row == [plain] == [""] else row  # A blank line has no cell, as in csv.
            row = []
