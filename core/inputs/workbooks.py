"""Read the sheets of an Excel workbook as rows of text."""

import io
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import LayerscopeError
from .files import InputFile, too_large

MAX_UNPACKED = 500 * 2**20


def as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    # JSON can hold half a surrogate pair, which tokenizers and UTF-8 files reject.
    return "" if value is None else str(value).encode(errors="replace").decode()


def is_workbook(file: InputFile) -> bool:
    """Whether the file starts like a workbook. True also of .xls and .ods, which are refused."""
    return next(file.blocks(), b"").startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        LookupError,
        ValueError,
        TypeError,
        SyntaxError,
        OSError,
    ):
        raise LayerscopeError(
            f"{name} is not a readable Excel workbook. Save it as .xlsx or as CSV UTF-8."
        ) from None


def sheets(file: InputFile) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """Yield each sheet's title and rows, the visible sheets first."""
    import openpyxl

    content = io.BytesIO(b"".join(file.blocks()))
    with _reading(file.name), warnings.catch_warnings(action="ignore"):
        if sum(member.file_size for member in zipfile.ZipFile(content).infolist()) > MAX_UNPACKED:
            raise too_large(file.name, MAX_UNPACKED)
        book = openpyxl.load_workbook(content, read_only=True, data_only=True)
    for sheet in sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
        yield sheet.title, _rows(sheet, file.name)


def _rows(sheet: Any, name: str) -> Iterator[list[str]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut rows off.
    with _reading(name):
        for row in sheet.iter_rows(min_row=1, min_col=1, values_only=True):
            yield [as_text(unescape(cell) if isinstance(cell, str) else cell) for cell in row]
