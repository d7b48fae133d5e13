"""Recognise a corpus file's format, and read its documents."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ....errors import LayerscopeError
from ...reading import markup, web_pages
from ...reading.decoding import TextFile
from ...reading.docx import WordText, open_text
from ...reading.files import InputFile, too_large
from ...tables.columns import Among, Choices
from ...tables.table import SUFFIXES
from ...text.documents import Document
from . import (
    conllu,
    gutenberg,
    inline_tags,
    iramuteq,
    labelled_lines,
    notebooks,
    source_code,
    subtitles,
    table_file,
    tei,
    vertical,
    wikitext,
)

MAX_WHOLE_BYTES = 100 * 2**20
"""Web pages, subtitles and notebooks are read whole."""
_PAGES = {".html", ".htm", ".xhtml"}
# If these were read as plain text, their markup would be counted as words.
_UNSUPPORTED = {".doc", ".epub", ".odt", ".pdf", ".rtf", ".svg", ".tar", ".tgz", ".tmx", ".zip"}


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
        name, suffix, text = self.file.name, self.file.suffix, open_text(self.file, "\n\n")
        if suffix in _UNSUPPORTED:
            raise _unsupported(name)
        if suffix in SUFFIXES and suffix not in (".tsv", ".tab"):
            yield from self._table()
            return
        if text.head.startswith(("{\\rtf", "%PDF")):
            raise _unsupported(name)
        is_table = suffix in SUFFIXES or table_file.recognises(text, self.columns)
        has_tokens = table_file.asks_for_tokens(self.columns)
        if (source_code.is_code(self.file) or text.head.startswith("#!")) and not has_tokens:
            kind, found = "source code", _as_written(text)
        elif suffix in source_code.MARKED_UP_TEXT:
            kind, found = "plain text", _as_written(text)
        elif suffix == ".ipynb":
            kind, found = "notebook", notebooks.documents(name, _whole(text))
        elif subtitle_format := subtitles.format_of(text):
            kind, found = "subtitles", subtitles.documents(name, _whole(text), subtitle_format)
        elif table_file.can_only_be_one(text, self.columns):
            yield from self._table()
            return
        elif suffix == ".conllu" or conllu.recognises(text):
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
        elif (lines := vertical.VerticalFile(text)).is_recognised or has_tokens:
            yield from self._token_lines(text, lines)
            return
        elif is_table:
            yield from self._table()
            return
        else:
            kind, found = self._prose(text)
        if self.lemmas and not self.has_lemmas:
            raise vertical.no_lemmas(name)
        yield from found
        self._describe(text, kind)

    def _prose(self, text: TextFile) -> tuple[str, Iterator[Document]]:
        name = text.name
        if vertical.has_documents(text):
            return "text in <doc> elements", vertical.prose_documents(text)
        if self.file.suffix in (".xml", ".tei") or text.head.startswith("<?xml"):
            raise _unsupported(name)
        if gutenberg.recognises(text.head):
            return "plain text", gutenberg.documents(name, text.lines(), self.notes)
        if layout := labelled_lines.layout_of(text):
            found = labelled_lines.documents(text, layout, self.notes)
            return "a text and its label on each line", found
        if labelled_lines.is_fasttext(text):
            return "a text and its label on each line", labelled_lines.fasttext_documents(text)
        if wikitext.recognises(text.head.splitlines()):
            return "WikiText", wikitext.documents(name, text.lines(), self.notes)
        return "plain text", _as_written(text)

    def _treebank(self, text: TextFile) -> Iterator[Document]:
        treebank = conllu.ConlluFile(text, self.lemmas, self.divide_by)
        yield from treebank.documents()
        self.notes += treebank.notes
        self.varying = treebank.varying

    def _describe(self, text: TextFile, kind: str) -> None:
        self.text = text
        self.format = f"{'Word' if isinstance(text, WordText) else text.encoding}, {kind}"

    def _token_lines(self, text: TextFile, lines: vertical.VerticalFile) -> Iterator[Document]:
        yield from lines.documents(table_file.token_choices(self.columns), self.lemmas)
        used = ", ".join(f'{role} = "{name}"' for role, name in lines.used.items())
        self._describe(text, f"a token on each line; {used}")
        self.headings, self.has_lemmas = lines.headings, "lemma" in lines.used
        self.among = "token lines"
        self.notes += lines.notes

    def _table(self) -> Iterator[Document]:
        found = table_file.TableFile(self.file, self.columns, self.lemmas, self.divide_by)
        yield from found.documents()
        table = found.table
        self.text, self.format, self.headings = table.text, table.description, table.headings
        self.has_lemmas, self.varying = "lemma" in table.used, found.varying
        self.notes += table.notes

    def _page(self, text: TextFile) -> Iterator[Document]:
        html = _whole(text)
        if self.spoken_only:
            page = web_pages.spoken_text(html, self.unspoken)
        else:
            page = web_pages.page_text(html)
        if gutenberg.recognises(page[:100_000]):
            yield from gutenberg.documents(text.name, page.splitlines(keepends=True), self.notes)
        else:
            yield Document.of(text.name, page)


def _as_written(text: TextFile) -> Iterator[Document]:
    yield Document.of(text.name, text.blocks())


def _whole(text: TextFile) -> str:
    blocks, size = [], text.file.size
    for block in text.blocks():
        blocks.append(block)
        if max(size, sum(map(len, blocks))) > MAX_WHOLE_BYTES:
            raise too_large(text.name, MAX_WHOLE_BYTES)
    return "".join(blocks)


def _unsupported(name: str) -> LayerscopeError:
    return LayerscopeError(
        f"{name} is not in a supported corpus format: text, Word, HTML, a table, a chat log, "
        "subtitles, a notebook, source code, IRaMuTeQ, CoNLL-U, TEI or a token on each line. Save "
        "its text as .txt."
    )
