"""Read a Word document (.docx): its running text, or its tables."""

import io
import zipfile
from collections.abc import Iterator
from functools import partial

from ...errors import LayerscopeError
from . import markup
from .decoding import TextFile
from .files import BLOCK_BYTES, InputFile

# Deleted and moved text of tracked changes, paragraph formats (which define tab stops), phonetic
# guides, and the second copy that Word keeps of a text box for older readers.
_SKIPPED = {"del", "movefrom", "ppr", "rt", "fallback"}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "nobreakhyphen": "-", "txbxcontent": "\n"}


class WordText(TextFile):
    """A document's text, without its notes, comments and headers."""

    def __init__(self, file: InputFile, paragraph_end: str) -> None:
        super().__init__(file)
        self._paragraph_end = paragraph_end

    def blocks(self) -> Iterator[str]:
        parts: list[str] = []
        size = 0
        for kind, value, _ in _events(self.file, self._paragraph_end):
            if kind == markup.TEXT:
                parts.append(value)
                size += len(value)
            if size >= BLOCK_BYTES:
                yield "".join(parts)
                parts, size = [], 0
        if parts:
            yield "".join(parts)


def open_text(file: InputFile, paragraph_end: str = "\n") -> TextFile:
    """Open a text file, or a Word document as if it were one."""
    return WordText(file, paragraph_end) if file.suffix == ".docx" else TextFile(file)


def tables(file: InputFile) -> list[list[list[str]]]:
    """Return the rows of each table. A table inside a cell counts as that cell's text."""
    found: list[list[list[str]]] = []
    depth, in_cell = 0, False
    for kind, value, _ in _events(file, "\n"):
        if kind == markup.TEXT:
            if in_cell:
                found[-1][-1][-1] += value
        elif value == "tbl":
            depth += 1 if kind == markup.START else -1
            if depth == 1 and kind == markup.START:
                found.append([])
        elif depth == 1 and value == "tr" and kind == markup.START:
            found[-1].append([])
        elif depth == 1 and value == "tc" and found[-1]:
            in_cell = kind == markup.START
            if in_cell:
                found[-1][-1].append("")
    return [[[cell.rstrip("\n") for cell in row] for row in table] for table in found]


def _events(file: InputFile, paragraph_end: str) -> Iterator[markup.Event]:
    """Yield the events of the document's body, with TEXT only for what a reader sees."""
    inside: list[str] = []
    for event in markup.events(TextFile(_body(file))):
        kind, value, _ = event
        if kind == markup.START:
            inside.append(value)
        if _SKIPPED.isdisjoint(inside):
            if kind != markup.TEXT or inside[-1] == "t":
                yield event
            if kind == markup.START and value in _CHARACTERS:
                yield markup.TEXT, _CHARACTERS[value], {}
            elif kind == markup.END and value == "p":
                yield markup.TEXT, paragraph_end, {}
        if kind == markup.END:
            inside.pop()


def _body(file: InputFile) -> InputFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(file.content()))
        member = min(
            (one for one in archive.infolist() if one.filename.startswith("word/document")),
            key=lambda one: one.filename,
        )
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise LayerscopeError(
            f"{file.name} is not a readable Word document, or has a password. Save it again as "
            ".docx, or as plain text."
        ) from None
    name = f"{file.name} ({member.filename})"
    return InputFile(name, member.file_size, file.limit, partial(archive.open, member))
