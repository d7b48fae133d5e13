"""Recognise a corpus file's format, and read its documents."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ...errors import LayerscopeError
from .. import markup, tables, web_pages
from ..columns import Choices, Columns
from ..decoding import TextFile
from ..documents import Document
from ..files import InputFile, too_large
from . import conllu, iramuteq, tei

MAX_PAGE_BYTES = 100 * 2**20
COLUMNS = Columns(
    {
        "text": (
            *("text", "texte", "texts", "content", "contenu", "inhalt", "body", "sentence"),
            *("phrase", "satz", "context", "verbatim", "speech", "discours", "message"),
        )
    },
    required=("text",),
)
_PAGES = {".html", ".htm", ".xhtml"}
# If these were read as plain text, their markup would be counted as words.
_UNSUPPORTED = {
    *(".css", ".doc", ".docx", ".epub", ".js", ".json", ".odt", ".pdf", ".rtf", ".svg", ".tar"),
    *(".tei", ".tgz", ".tmx", ".xml", ".zip"),
}


@dataclass
class CorpusFile:
    """A file of a corpus. `format`, `notes` and `headings` are set once its documents are read."""

    file: InputFile
    columns: Choices
    lemmas: bool
    format: str = ""
    notes: list[str] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)

    def documents(self) -> Iterator[Document]:
        name, suffix, text = self.file.name, self.file.suffix, TextFile(self.file)
        is_table = suffix in tables.SUFFIXES
        if suffix in _UNSUPPORTED - {".xml", ".tei"}:
            raise _unsupported(name)
        if not is_table and (suffix == ".conllu" or conllu.recognises(text)):
            kind, found = "CoNLL-U", conllu.documents(text, self.lemmas)
        elif self.lemmas:
            raise LayerscopeError(f"{name} is not CoNLL-U, so it has no lemmas. Turn lemmas off.")
        elif is_table or (suffix == ".txt" and _starts_like_a_table(text, self.columns)):
            yield from self._rows()
            return
        elif markup.root_of(text) in tei.ROOTS:
            kind, found = "TEI", tei.documents(text)
        elif suffix in _PAGES or web_pages.looks_like_html(text.head):
            kind, found = "HTML", _page(text)
        elif suffix in _UNSUPPORTED or text.head.startswith(("<?xml", "{\\rtf", "%PDF")):
            raise _unsupported(name)
        elif iramuteq.recognises(text):
            kind, found = "IRaMuTeQ", iramuteq.documents(text, self.notes)
        else:
            kind, found = "plain text", iter([Document.of(name, text.blocks())])
        yield from found
        self.format = f"{text.encoding}, {kind}"

    def _rows(self) -> Iterator[Document]:
        table = tables.read_table(self.file, COLUMNS.with_choices(self.columns))
        skipped: dict[int, str] = {}
        for number, cells in table.rows:
            if isinstance(cells, str) or not cells["text"].strip():
                skipped[number] = cells if isinstance(cells, str) else "its text is empty."
            else:
                yield Document.of(f"{self.file.name}, row {number}", cells["text"])
        self.format, self.headings = table.description, table.headings
        self.notes += [*table.notes, *tables.skipped_notes(self.file.name, skipped)]


def _starts_like_a_table(text: TextFile, chosen: Choices) -> bool:
    """Whether a .txt file starts with a tab-separated header, as when Excel saves it."""
    cells = text.head.replace("\r", "\n").partition("\n")[0].split("\t")
    return len(cells) > 1 and (bool(chosen) or COLUMNS.is_header(cells))


def _page(text: TextFile) -> Iterator[Document]:
    blocks, size = [], text.file.size
    for block in text.blocks():
        blocks.append(block)
        if max(size, sum(map(len, blocks))) > MAX_PAGE_BYTES:
            raise too_large(text.name, MAX_PAGE_BYTES)
    yield Document.of(text.name, web_pages.page_text("".join(blocks)))


def _unsupported(name: str) -> LayerscopeError:
    return LayerscopeError(f"{name} is not in a supported corpus format. Save its text as .txt.")
