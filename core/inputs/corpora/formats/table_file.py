"""Read a table as a corpus. Its rows are texts, conversations or, if single words, tokens."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, groupby, islice

from ...reading.decoding import TextFile
from ...tables import chats
from ...tables.columns import Choices, Columns, UnclearColumnsError, fold
from ...tables.table import Row, Table, read_table, skipped_notes
from ...tables.text_columns import TEXT_HEADINGS, read_text_table
from ...text.documents import Document
from . import conversations, vertical, wikitext
from .corpus_file import CorpusFile

COLUMNS = Columns({"text": TEXT_HEADINGS}, required=("text",))
_EMPTY, _NO_MESSAGES = (
    "its text is empty.",
    "it needs a list of messages, each with a role and text.",
)
_Reader = Callable[[CorpusFile, Table], Iterator[Document]]
_SAMPLE_ROWS = 200
_JSON_START = re.compile(r'[\[\s]*\{\s*"[^"\n]*"\s*:')


def recognises(text: TextFile, chosen: Choices) -> bool:
    """Whether a .txt file starts with a tab-separated header, as when Excel saves it."""
    cells = _first_cells(text)
    has_header = bool(chosen) or COLUMNS.is_header(cells)
    return text.file.suffix == ".txt" and len(cells) > 1 and has_header


def can_only_be_one(text: TextFile, chosen: Choices) -> bool:
    """Whether a text file, whatever its name, holds JSON or the columns of conversations."""
    cells = _first_cells(text)
    layout = conversations.chosen_layout(chosen) or conversations.instruction_layout(cells)
    return bool(_JSON_START.match(text.head) or (len(cells) > 1 and layout))


def _first_cells(text: TextFile) -> list[str]:
    return text.head.replace("\r", "\n").partition("\n")[0].split("\t")


def documents(file: CorpusFile) -> Iterator[Document]:
    table, read = _open(file)
    file.format, file.decoded, file.headings = table.description, table.text, table.headings
    file.has_lemmas, file.used = "lemma" in table.used, table.chosen
    file.notes += table.notes
    yield from read(file, table)
    file.notes += skipped_notes(file.name, table.skipped)


def _open(file: CorpusFile) -> tuple[Table, _Reader]:
    if layout := conversations.chosen_layout(file.columns):
        return read_table(file.stored, layout), _conversations
    chosen = vertical.token_choices(file.columns)
    vertical.COLUMNS.with_choices(chosen)  # Refuses a role that no kind of table has.
    text = {"text": chosen["text"]} if "text" in chosen else {}
    try:
        table = read_text_table(file.stored, COLUMNS, text, *([] if text else [conversations.LOG]))
    except UnclearColumnsError as error:
        if found := _of_conversations(file, error.headings):
            return found, _conversations
        raise
    if found := _of_conversations(file, table.headings):
        return found, _conversations
    if chats.MESSAGES in table.used:  # That column holds no messages.
        table = read_text_table(file.stored, COLUMNS, text)
    texts = [row.cells.get("text", "") for row in _sample(table)]
    are_words = len(texts) >= 20 and sum(map(vertical.is_phrase, texts)) <= len(texts) / 10
    if vertical.asks_for_tokens(file.columns) or (are_words and "text" in table.used):
        # Beside a column named Word, one named Sentence holds only the sentence's number.
        names_token = not set(vertical.TOKEN_ROLES).isdisjoint(map(fold, table.headings))
        headings = {**vertical.COLUMNS.headings, **({} if names_token else COLUMNS.headings)}
        return read_table(file.stored, Columns(headings, ("text",)).with_choices(chosen)), _tokens
    return table, _wikitext if len(table.headings) == 1 and wikitext.recognises(texts) else _texts


def _of_conversations(file: CorpusFile, headings: list[str]) -> Table | None:
    if layout := conversations.log_layout(headings, file.columns.get("text")):
        table = read_table(file.stored, layout)
        if any(chats.turns_in(row.cells.get(chats.MESSAGES, "")) for row in _sample(table)):
            return table
    layout = None if file.columns else conversations.instruction_layout(headings)
    return read_table(file.stored, layout) if layout else None


def _rows_with_text(table: Table) -> Iterator[Row]:
    for row in table.rows:
        if row.cells["text"].strip():
            yield row
        else:
            table.skipped[row.number] = _EMPTY


def _texts(file: CorpusFile, table: Table) -> Iterator[Document]:
    for row in _rows_with_text(table):
        yield Document.of(f"{file.name}, row {row.number}", row.cells["text"], row.others)


def _wikitext(file: CorpusFile, table: Table) -> Iterator[Document]:
    lines = (row.cells.get("text", "") for row in table.every_row)
    return wikitext.documents(file.name, lines, file.notes)


def _tokens(file: CorpusFile, table: Table) -> Iterator[Document]:
    for label, rows in groupby(_rows_with_text(table), lambda row: row.cells.get("document", "")):
        words = filter(None, (vertical.tagged(row.cells, file.lemmas) for row in rows))
        metadata = {table.used["document"]: label} if label else {}
        yield Document.of_tokens(f"{file.name}, {label}" if label else file.name, words, metadata)


def _conversations(file: CorpusFile, table: Table) -> Iterator[Document]:
    for row in table.rows:
        if turns := conversations.turns_of(row.cells):
            name = f"{file.name}, row {row.number}"
            yield from conversations.documents(name, turns, row.others, file.divide_by)
        else:
            table.skipped[row.number] = _NO_MESSAGES if turns is None else _EMPTY
    if file.divide_by == conversations.ROLE:
        file.notes.append("A document is each run of turns with the same role.")
    else:
        file.varying = {conversations.ROLE}


def _sample(table: Table) -> list[Row]:
    """The first rows, which are left in the table to be read again."""
    first = list(islice(table.every_row, _SAMPLE_ROWS))
    table.every_row = chain(first, table.every_row)
    return [row for row in first if not row.is_filler]
