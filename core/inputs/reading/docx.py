"""Read a Word document (.docx): its running text, or its tables."""

import io
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ...errors import LayerscopeError
from .decoding import TextFile
from .files import ZIP_ERRORS, InputFile

# Not the deleted and moved text of tracked changes, a phonetic guide, or the second copy that Word
# keeps of a text box for older readers.
_IS_SEEN = (
    "not(ancestor::w:del | ancestor::w:moveFrom | ancestor::w:rt"
    " | ancestor::*[local-name() = 'Fallback'])"
)


class WordText(TextFile):
    """A document's text, without its notes, comments and headers."""

    codec = "utf-8"

    def __init__(self, file: InputFile, paragraph_end: str) -> None:
        super().__init__(file)
        self._paragraph_end = paragraph_end

    @cached_property
    def _text(self) -> str:
        return "".join(text + self._paragraph_end for text in _paragraphs(_body(self.file)))

    def blocks(self, limit: int | None = None) -> Iterator[str]:
        yield self._text


def open_text(file: InputFile, paragraph_end: str = "\n") -> TextFile:
    """Open a text file, or a Word document as if it were one."""
    return WordText(file, paragraph_end) if file.suffix == ".docx" else TextFile(file)


def tables(file: InputFile) -> Iterator[list[list[str]]]:
    """Yield the rows of each table. A table inside a cell counts as that cell's text."""
    for table in _body(file).xpath(".//w:tbl[not(ancestor::w:tbl)]"):
        rows = table.xpath(".//w:tr[not(ancestor::w:tr)]")
        cells = (row.xpath(".//w:tc[not(ancestor::w:tc)]") for row in rows)
        yield [["\n".join(_paragraphs(cell)).rstrip("\n") for cell in own] for own in cells]


def _paragraphs(element: Any) -> Iterator[str]:
    """The library's `Paragraph.text` would lose tracked insertions, fields and text boxes."""
    for paragraph in element.xpath(f".//w:p[{_IS_SEEN}]"):
        runs = paragraph.xpath(f".//w:r[{_IS_SEEN}]")
        yield "".join(run.text for run in runs if next(run.iterancestors("{*}p")) is paragraph)


def _body(file: InputFile) -> Any:
    import docx

    try:
        return docx.Document(io.BytesIO(file.office_content())).element
    except (*ZIP_ERRORS, LookupError, SyntaxError, AttributeError):
        raise LayerscopeError(
            f"{file.name} is not a readable Word document, or has a password. Save it again as "
            ".docx, or as plain text."
        ) from None
