"""Read a table as a corpus. Its rows are texts, conversations or, if single words, tokens."""

import re
from collections.abc import Iterator
from itertools import chain, groupby, islice

from ...reading.decoding import TextFile
from ...reading.files import InputFile
from ...tables import chats
from ...tables.columns import Choices, Columns, UnclearColumnsError, fold
from ...tables.table import Row, Table, read_table, skipped_notes
from ...tables.text_columns import TEXT_HEADINGS, read_text_table
from ...text.documents import Document
from . import conversations, vertical, wikitext

COLUMNS = Columns({"text": TEXT_HEADINGS}, required=("text",))
_TOKEN_ROLES = ("word", "token", "form")
"""Choosing a column under one of these names says that the file has a token on each line."""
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


def asks_for_tokens(chosen: Choices) -> bool:
    return any(chosen.get(role) for role in _TOKEN_ROLES)


def token_choices(chosen: Choices) -> Choices:
    same_as = dict.fromkeys(_TOKEN_ROLES, "text") | {"pos": "tag"}
    return {same_as.get(role, role): heading for role, heading in chosen.items()}


class TableFile:
    """Once the documents are read, the notes of `table` are complete, and `varying` is set."""

    def __init__(
        self, file: InputFile, chosen: Choices, lemmas: bool, divide_by: str | None
    ) -> None:
        self._file, self._chosen, self._lemmas, self._divide_by = file, chosen, lemmas, divide_by
        self._skipped: dict[int, str] = {}
        self.varying: set[str] = set()
        self.table, self._documents = self._open()
        if lemmas and "lemma" not in self.table.used:
            raise vertical.no_lemmas(file.name)

    def documents(self) -> Iterator[Document]:
        yield from self._documents
        self.table.notes += skipped_notes(self._file.name, self._skipped)

    def _open(self) -> tuple[Table, Iterator[Document]]:
        if layout := conversations.chosen_layout(self._chosen):
            return read_table(self._file, layout), self._conversations()
        chosen = token_choices(self._chosen)
        vertical.COLUMNS.with_choices(chosen)  # Refuses a role that no kind of table has.
        text = {"text": chosen["text"]} if "text" in chosen else {}
        try:
            table = read_text_table(
                self._file, COLUMNS, text, *([] if text else [conversations.LOG])
            )
        except UnclearColumnsError as error:
            if found := self._of_conversations(error.headings):
                return found, self._conversations()
            raise
        if found := self._of_conversations(table.headings):
            return found, self._conversations()
        if chats.MESSAGES in table.used:  # That column holds no messages.
            table = read_text_table(self._file, COLUMNS, text)
        texts = [row.cells.get("text", "") for row in _sample(table)]
        are_words = len(texts) >= 20 and sum(map(vertical.is_phrase, texts)) <= len(texts) / 10
        if asks_for_tokens(self._chosen) or (are_words and "text" in table.used):
            # Beside a column named Word, one named Sentence holds only the sentence's number.
            names_token = not set(_TOKEN_ROLES).isdisjoint(map(fold, table.headings))
            headings = {**vertical.COLUMNS.headings, **({} if names_token else COLUMNS.headings)}
            layout = Columns(headings, ("text",)).with_choices(chosen)
            return read_table(self._file, layout), self._tokens()
        if len(table.headings) == 1 and wikitext.recognises(texts):
            lines = (row.cells.get("text", "") for row in table.every_row)
            return table, wikitext.documents(self._file.name, lines, table.notes)
        return table, self._texts()

    def _of_conversations(self, headings: list[str]) -> Table | None:
        if layout := conversations.log_layout(headings, self._chosen.get("text")):
            table = read_table(self._file, layout)
            if any(chats.turns_in(row.cells.get(chats.MESSAGES, "")) for row in _sample(table)):
                return table
        layout = None if self._chosen else conversations.instruction_layout(headings)
        return read_table(self._file, layout) if layout else None

    def _rows(self) -> Iterator[Row]:
        for row in self.table.rows:
            if row.problem or ("text" in row.cells and not row.cells["text"].strip()):
                self._skipped[row.number] = row.problem or "its text is empty."
            else:
                yield row

    def _texts(self) -> Iterator[Document]:
        for row in self._rows():
            yield Document.of(f"{self._file.name}, row {row.number}", row.cells["text"], row.others)

    def _tokens(self) -> Iterator[Document]:
        name = self._file.name
        for label, rows in groupby(self._rows(), lambda row: row.cells.get("document", "")):
            words = filter(None, (vertical.tagged(row.cells, self._lemmas) for row in rows))
            metadata = {self.table.used["document"]: label} if label else {}
            yield Document.of_tokens(f"{name}, {label}" if label else name, words, metadata)

    def _conversations(self) -> Iterator[Document]:
        for row in self._rows():
            if turns := conversations.turns_of(row.cells):
                name = f"{self._file.name}, row {row.number}"
                yield from conversations.documents(name, turns, row.others, self._divide_by)
            elif turns is None:
                self._skipped[row.number] = (
                    "it needs a list of messages, each with a role and text."
                )
            else:
                self._skipped[row.number] = "its text is empty."
        if self._divide_by == conversations.ROLE:
            self.table.notes.append("A document is each run of turns with the same role.")
        else:
            self.varying = {conversations.ROLE}


def _sample(table: Table) -> list[Row]:
    """The first rows, which are left in the table to be read again."""
    first = list(islice(table.every_row, _SAMPLE_ROWS))
    table.every_row = chain(first, table.every_row)
    return [row for row in first if not row.is_filler]
