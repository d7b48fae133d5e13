"""Open a table by its text, which may be several columns that the user joins: text=title+body."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from ..reading.files import InputFile
from .columns import Choices, Columns, UnclearColumnsError, fold
from .table import Row, Table, read_table

_T = TypeVar("_T")
TEXT_HEADINGS = (
    *("text", "texte", "texts", "content", "contenu", "inhalt", "body", "sentence"),
    *("phrase", "satz", "context", "verbatim", "speech", "discours", "message"),
)


def read_text_table(file: InputFile, columns: Columns, chosen: Choices, *others: Columns) -> Table:
    """Each row has one cell for the role `text`, unless the table is in one of the `others`."""
    parts = [part.strip() for part in re.split(r"[+,]", chosen.get("text", "")) if part.strip()]
    roles = {f"text {number}": part for number, part in enumerate(parts, start=1)}
    try:
        table = read_table(file, *_layouts(columns, chosen, roles), *others)
    except UnclearColumnsError as error:
        present = set(map(fold, error.headings))
        if missing := [part for part in parts if fold(part) not in present]:
            raise UnclearColumnsError(
                f'{file.name} has no column "{missing[0]}"; it has: '
                f"{', '.join(error.headings[:12])}. Choose among them.",
                error.headings,
                columns={"text": "HEADING"},
            ) from None
        message = f"{error} To join columns, write text=HEADING+HEADING."
        raise type(error)(message, error.headings, **error.remedy) from None
    if "text 1" in table.used:
        table.every_row = (row if row.problem else _joined(row, roles) for row in table.every_row)
    return table


def _layouts(columns: Columns, chosen: Choices, roles: Choices) -> list[Columns]:
    """A choice such as title+body may name one column, or else several to join."""
    whole = columns.with_choices(chosen)
    if len(roles) < 2:
        return [whole]
    headings = {role: (role,) for role in roles} | _without_text(columns.headings)
    joined = Columns(headings, tuple(roles)).with_choices({**roles, **_without_text(chosen)})
    return [joined] if joined.numbered else [whole, joined]


def _without_text(by_role: Mapping[str, _T]) -> dict[str, _T]:
    return {role: value for role, value in by_role.items() if role != "text"}


def _joined(row: Row, roles: Choices) -> Row:
    text = " ".join(filter(None, (row.cells[role].strip() for role in roles)))
    rest = {role: cell for role, cell in row.cells.items() if role not in roles}
    return replace(row, cells={"text": text, **rest})
