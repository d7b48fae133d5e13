"""Recognise a corpus file's format, and read its documents."""

from collections.abc import Iterator

from ....errors import LayerscopeError
from ...reading import markup, web_pages
from ...tables.fasttext import is_fasttext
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
from .corpus_file import CorpusFile

_PAGES = {".html", ".htm", ".xhtml"}
# If these were read as plain text, their markup would be counted as words.
_UNSUPPORTED = {".doc", ".epub", ".odt", ".pdf", ".rtf", ".svg", ".tar", ".tgz", ".tmx", ".zip"}
_LABELLED = "a text and its label on each line"


def documents(file: CorpusFile) -> Iterator[Document]:
    kind, found = _recognise(file)
    if kind:
        file.describe(kind)
    return found


def _recognise(file: CorpusFile) -> tuple[str, Iterator[Document]]:
    """The format's name, and its documents. A format with columns describes itself, later."""
    name, suffix, text = file.name, file.stored.suffix, file.text
    if suffix in SUFFIXES and suffix not in (".tsv", ".tab"):
        return "", table_file.documents(file)
    if suffix in _UNSUPPORTED or text.head.startswith(("{\\rtf", "%PDF")):
        raise _unsupported(name)
    is_table = suffix in SUFFIXES or table_file.recognises(text, file.columns)
    has_tokens = vertical.asks_for_tokens(file.columns)
    if (source_code.is_code(file.stored) or text.head.startswith("#!")) and not has_tokens:
        return "source code", _as_written(file)
    if suffix in source_code.MARKED_UP_TEXT:
        return "plain text", _as_written(file)
    if suffix == ".ipynb":
        return "notebook", notebooks.documents(name, file.whole())
    if subtitle_format := subtitles.format_of(text):
        return "subtitles", subtitles.documents(name, file.whole(), subtitle_format)
    if table_file.can_only_be_one(text, file.columns):
        return "", table_file.documents(file)
    if suffix == ".conllu" or conllu.recognises(text):
        return "CoNLL-U", conllu.Treebank(file).documents()
    if markup.root_of(text) in tei.ROOTS:
        return "TEI", tei.documents(file)
    if suffix in _PAGES or web_pages.looks_like_html(text.head):
        return "HTML", _page(file)
    if iramuteq.recognises(text) and not is_table:
        return "IRaMuTeQ", iramuteq.documents(text, file.notes)
    if inline_tags.recognises(text) and not is_table:
        return "text with word/tag pairs", inline_tags.documents(text)
    if (lines := vertical.VerticalFile(text)).is_recognised or has_tokens:
        return "", lines.documents(file)
    if is_table:
        return "", table_file.documents(file)
    if vertical.has_documents(text):
        return "text in <doc> elements", vertical.prose_documents(text)
    if (suffix in (".xml", ".tei") and text.head) or text.head.startswith("<?xml"):
        raise _unsupported(name)
    if gutenberg.recognises(text.head):
        return "plain text", gutenberg.documents(name, text.lines(), file.notes)
    if layout := labelled_lines.layout_of(text):
        return _LABELLED, labelled_lines.documents(text, layout, file.notes)
    if is_fasttext(text):
        return _LABELLED, labelled_lines.fasttext_documents(text)
    if wikitext.recognises(text.head.splitlines()):
        return "WikiText", wikitext.documents(name, text.lines(), file.notes)
    return "plain text", _as_written(file)


def _as_written(file: CorpusFile) -> Iterator[Document]:
    yield Document.of(file.name, file.text.read())


def _page(file: CorpusFile) -> Iterator[Document]:
    html = file.whole()
    page = (
        web_pages.spoken_text(html, file.unspoken)
        if file.spoken_only
        else web_pages.page_text(html)
    )
    if gutenberg.recognises(page[:100_000]):
        yield from gutenberg.documents(file.name, page.splitlines(keepends=True), file.notes)
    else:
        yield Document.of(file.name, page)


def _unsupported(name: str) -> LayerscopeError:
    return LayerscopeError(
        f"{name} is not in a supported corpus format: text, Word, HTML, a table, a chat log, "
        "subtitles, a notebook, source code, IRaMuTeQ, CoNLL-U, TEI or a token on each line. Save "
        "its text as .txt."
    )
