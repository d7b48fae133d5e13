"""Read the sheets of a workbook (Excel or OpenDocument), or a Word document's tables, as text."""

import io
import math
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ...errors import LayerscopeError
from ..reading import docx
from ..reading.files import InputFile, too_large

MAX_UNPACKED = 500 * 2**20
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_READ_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError, OSError),
    *(LookupError, ValueError, TypeError, SyntaxError),
)
Sheet = tuple[str, Iterator[list[str]]]
"""A name to display, such as 'sheet "Words"', and the rows."""


def as_text(value: object) -> str:
    if isinstance(value, float) and math.isnan(value):  # An empty cell, as pandas holds it.
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    # JSON can hold half a surrogate pair, which tokenizers and UTF-8 files reject.
    return "" if value is None else str(value).encode(errors="replace").decode()


def is_workbook(file: InputFile) -> bool:
    return file.starts_with(_ZIP, _OLD_OFFICE)


def sheets(file: InputFile) -> tuple[str, list[Sheet]]:
    """Return the name of the format and the sheets, the visible ones first."""
    if file.suffix == ".docx":
        return "Word", [(f"table {n}", iter(rows)) for n, rows in enumerate(docx.tables(file), 1)]
    content = file.content()
    with _reading(file.name):
        members = zipfile.ZipFile(io.BytesIO(content)).infolist() if content[:4] == _ZIP else []
        if sum(member.file_size for member in members) > MAX_UNPACKED:
            raise too_large(file.name, MAX_UNPACKED)
        names = {member.filename for member in members}
        # openpyxl streams .xlsx, but finds no sheet in its Strict variant and reads nothing else.
        found = _openpyxl_sheets(content, file.name) if "xl/workbook.xml" in names else []
        kind = "OpenDocument" if "content.xml" in names else "Excel"
        return kind, found or _calamine_sheets(content, file.name)


def _unreadable(name: str) -> LayerscopeError:
    return LayerscopeError(
        f"{name} is not a readable Excel or OpenDocument workbook, or has a password. Save it as "
        ".xlsx or as CSV UTF-8."
    )


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except _READ_ERRORS:
        raise _unreadable(name) from None


def _openpyxl_sheets(content: bytes, name: str) -> list[Sheet]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    def rows(sheet: Any) -> Iterator[list[str]]:
        sheet.reset_dimensions()  # Some programs record a wrong size, which would cut rows off.
        with _reading(name):
            for row in sheet.iter_rows(min_row=1, min_col=1, values_only=True):
                yield [as_text(unescape(cell) if isinstance(cell, str) else cell) for cell in row]

    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    ordered = sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
    return [(f'sheet "{sheet.title}"', rows(sheet)) for sheet in ordered]


def _calamine_sheets(content: bytes, name: str) -> list[Sheet]:
    from python_calamine import CalamineError, SheetVisibleEnum, load_workbook

    def rows(title: str) -> Iterator[list[str]]:
        try:
            cells = book.get_sheet_by_name(title).to_python(skip_empty_area=False)
        except CalamineError:
            raise _unreadable(name) from None
        yield from (list(map(as_text, row)) for row in cells)

    try:
        book = load_workbook(io.BytesIO(content))
    except CalamineError:
        raise _unreadable(name) from None
    ordered = sorted(book.sheets_metadata, key=lambda one: one.visible != SheetVisibleEnum.Visible)
    return [(f'sheet "{sheet.name}"', rows(sheet.name)) for sheet in ordered]
