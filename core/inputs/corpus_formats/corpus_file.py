"""Recognise a corpus file's format, and read its documents."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice

from ...errors import LayerscopeError
from .. import markup, tables, web_pages
from ..columns import Among, Choices, Columns, fold
from ..decoding import TextFile
from ..documents import Document
from ..docx import WordText, open_text
from ..files import InputFile, too_large
from . import conllu, gutenberg, inline_tags, iramuteq, tei, vertical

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
_TOKEN_ROLES = ("word", "token", "form")
"""Choosing a column under one of these names says that the file has a token on each line."""
_PAGES = {".html", ".htm", ".xhtml"}
# If these were read as plain text, their markup would be counted as words.
_UNSUPPORTED = {
    *(".css", ".doc", ".epub", ".js", ".odt", ".pdf", ".rtf", ".svg", ".tar", ".tgz", ".tmx"),
    ".zip",
}
_SAMPLE_ROWS = 200


@dataclass
class CorpusFile:
    """A file of a corpus. The fields from `text` on are set once its documents are read.

    `unspoken` names the elements that `spoken_only` left out. `varying` names the variables that
    change within a document, by one of which the documents can be divided (`divide_by`).
    """

    file: InputFile
    columns: Choices
    lemmas: bool
    spoken_only: bool = False
    divide_by: str | None = None
    text: TextFile | None = None
    format: str = ""
    has_lemmas: bool = False
    notes: list[str] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)
    among: Among = "table"
    unspoken: set[str] = field(default_factory=set)
    varying: set[str] = field(default_factory=set)

    def documents(self) -> Iterator[Document]:
        name, suffix, text = self.file.name, self.file.suffix, open_text(self.file)
        if suffix in _UNSUPPORTED:
            raise _unsupported(name)
        if suffix in tables.SUFFIXES and suffix not in (".tsv", ".tab"):
            yield from self._table()
            return
        if text.head.startswith(("{\\rtf", "%PDF")):
            raise _unsupported(name)
        is_table = suffix in tables.SUFFIXES or _starts_like_a_table(text, self.columns)
        lines = vertical.VerticalFile(text)
        if suffix == ".conllu" or conllu.recognises(text):
            kind, found = "CoNLL-U", self._treebank(text)
            self.has_lemmas = True
        elif markup.root_of(text) in tei.ROOTS:
            kind, found = "TEI", tei.documents(text, self.unspoken if self.spoken_only else None)
        elif suffix in _PAGES or web_pages.looks_like_html(text.head):
            kind, found = "HTML", self._page(text)
        elif iramuteq.recognises(text) and not is_table:
            kind, found = "IRaMuTeQ", iramuteq.documents(text, self.notes)
        elif inline_tags.recognises(text) and not is_table:
            kind, found = "text with word/tag pairs", inline_tags.documents(text)
        elif lines.is_recognised or self._asks_for_tokens:
            yield from self._token_lines(text, lines)
            return
        elif is_table:
            yield from self._table()
            return
        elif vertical.has_documents(text):
            kind, found = "text in <doc> elements", vertical.prose_documents(text)
        elif suffix in (".xml", ".tei") or text.head.startswith("<?xml"):
            raise _unsupported(name)
        elif gutenberg.recognises(text.head):
            kind, found = "plain text", gutenberg.documents(name, text.lines(), self.notes)
        else:
            kind, found = "plain text", iter([Document.of(name, text.blocks())])
        if self.lemmas and not self.has_lemmas:
            raise vertical.no_lemmas(name)
        yield from found
        self._describe(text, kind)

    def _treebank(self, text: TextFile) -> Iterator[Document]:
        treebank = conllu.ConlluFile(text, self.lemmas, self.divide_by)
        yield from treebank.documents()
        self.notes += treebank.notes
        self.varying = treebank.varying

    def _describe(self, text: TextFile, kind: str) -> None:
        self.text = text
        self.format = f"{'Word' if isinstance(text, WordText) else text.encoding}, {kind}"

    @property
    def _asks_for_tokens(self) -> bool:
        return any(self.columns.get(role) for role in _TOKEN_ROLES)

    @property
    def _token_choices(self) -> Choices:
        same_as = dict.fromkeys(_TOKEN_ROLES, "text") | {"pos": "tag"}
        return {same_as.get(role, role): heading for role, heading in self.columns.items()}

    def _token_lines(self, text: TextFile, lines: vertical.VerticalFile) -> Iterator[Document]:
        yield from lines.documents(self._token_choices, self.lemmas)
        used = ", ".join(f'{role} = "{name}"' for role, name in lines.used.items())
        self._describe(text, f"a token on each line; {used}")
        self.headings, self.has_lemmas = lines.headings, "lemma" in lines.used
        self.among = "token lines"
        self.notes += lines.notes

    def _table(self) -> Iterator[Document]:
        """Read a table whose rows are documents or, if its text is single words, tokens."""
        name, chosen = self.file.name, self._token_choices
        vertical.COLUMNS.with_choices(chosen)  # Refuses a role that neither kind of table has.
        text_column = COLUMNS.with_choices({"text": chosen["text"]} if "text" in chosen else {})
        first = tables.read_table(self.file, text_column)
        sample = list(islice(first.rows, _SAMPLE_ROWS))
        phrases = sum(vertical.is_phrase(row.cells.get("text", "")) for row in sample)
        has_tokens = self._asks_for_tokens or (len(sample) >= 20 and phrases <= len(sample) / 10)
        # Beside a column named Word, one named Sentence holds only the sentence's number.
        names_token = not set(_TOKEN_ROLES).isdisjoint(map(fold, first.headings))
        headings = {**vertical.COLUMNS.headings, **({} if names_token else COLUMNS.headings)}
        layout = Columns(headings, ("text",)).with_choices(chosen) if has_tokens else text_column
        table = tables.read_table(self.file, layout)
        self.has_lemmas = "lemma" in table.used
        if self.lemmas and not self.has_lemmas:
            raise vertical.no_lemmas(name)
        skipped: dict[int, str] = {}

        def usable() -> Iterator[tables.Row]:
            for row in table.rows:
                if row.problem or not row.cells["text"].strip():
                    skipped[row.number] = row.problem or "its text is empty."
                else:
                    yield row

        if has_tokens:
            for label, rows in groupby(usable(), lambda row: row.cells.get("document", "")):
                tagged = vertical.tagged((row.cells for row in rows), self.lemmas)
                metadata = {table.used["document"]: label} if label else {}
                yield Document.of_tokens(f"{name}, {label}" if label else name, tagged, metadata)
        else:
            for row in usable():
                yield Document.of(f"{name}, row {row.number}", row.cells["text"], row.others)
        self.text, self.format, self.headings = table.text, table.description, table.headings
        self.notes += [*table.notes, *tables.skipped_notes(name, skipped)]

    def _page(self, text: TextFile) -> Iterator[Document]:
        blocks, size = [], text.file.size
        for block in text.blocks():
            blocks.append(block)
            if max(size, sum(map(len, blocks))) > MAX_PAGE_BYTES:
                raise too_large(text.name, MAX_PAGE_BYTES)
        html = "".join(blocks)
        if self.spoken_only:
            page = web_pages.spoken_text(html, self.unspoken)
        else:
            page = web_pages.page_text(html)
        if gutenberg.recognises(page[:100_000]):
            yield from gutenberg.documents(text.name, page.splitlines(keepends=True), self.notes)
        else:
            yield Document.of(text.name, page)


def _starts_like_a_table(text: TextFile, chosen: Choices) -> bool:
    """Whether a .txt file starts with a tab-separated header, as when Excel saves it."""
    cells = text.head.replace("\r", "\n").partition("\n")[0].split("\t")
    has_header = bool(chosen) or COLUMNS.is_header(cells)
    return text.file.suffix == ".txt" and len(cells) > 1 and has_header


def _unsupported(name: str) -> LayerscopeError:
    return LayerscopeError(
        f"{name} is not in a supported corpus format: text, Word, HTML, a table, IRaMuTeQ, "
        "CoNLL-U, TEI or a token on each line. Save its text as .txt."
    )
