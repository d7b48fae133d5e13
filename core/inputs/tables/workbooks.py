"""Read the sheets of a workbook (Excel or OpenDocument), or a Word document's tables, as text."""

import io
import math

from ...errors import LayerscopeError
from ..reading import docx
from ..reading.files import ZIP_ERRORS, InputFile

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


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


def sheets(file: InputFile) -> dict[str, list[list[str]]]:
    """Each sheet's rows, by a name to display such as 'sheet "Words"'. Hidden sheets come last."""
    from python_calamine import CalamineError, SheetVisibleEnum, load_workbook

    if file.suffix == ".docx":
        return {f"table {n}": rows for n, rows in enumerate(docx.tables(file), start=1)}
    found = {}
    try:
        book = load_workbook(io.BytesIO(file.office_content()))
        for sheet in sorted(
            book.sheets_metadata, key=lambda s: s.visible != SheetVisibleEnum.Visible
        ):
            rows = book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            found[f'sheet "{sheet.name}"'] = [list(map(as_text, row)) for row in rows]
    except (CalamineError, *ZIP_ERRORS):
        raise LayerscopeError(
            f"{file.name} is not a readable Excel or OpenDocument workbook, or has a password. "
            "Save it as .xlsx or as CSV UTF-8."
        ) from None
    return found
