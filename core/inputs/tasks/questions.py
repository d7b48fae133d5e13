"""Reading a decoder's test: questions with choices, or passages with their next word."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase

from ...errors import LayerscopeError
from ..items.item_set import MAX_BYTES, MAX_CONTEXT, Item, ItemSet, Skipped, read_rows
from ..items.texts import as_item, clean
from ..reading.decoding import encoding_notes
from ..reading.files import only_table
from ..tables.columns import Choices, Columns, fold
from ..tables.table import Row, read_table

COLUMNS = Columns(
    {
        "question": ("question", "query", "context", "prompt", "ctx", "text", "goal", "passage"),
        "answer": (
            *("answer", "gold", "continuation", "answerkey", "target", "completion", "correct"),
            *("label", "nextword"),
        ),
    },
    required=("question",),
)
_LISTS = ("choices", "choicestext", "options", "endings")
_ONE_CHOICE = re.compile(r"[a-h]|(choice|option|answer|ending|sol)([a-h]|\d)")
_LAST_WORD = re.compile(r"(.*\S)\s+(\S+)", re.DOTALL)


@dataclass(frozen=True)
class Question(Item):
    """Its `label` is the right answer: one of the `choices`, if it has any."""

    choices: tuple[str, ...] = ()


def _list_in(cell: str) -> list[str]:
    with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
        if isinstance(value := ast.literal_eval(cell), list):
            return [clean(str(one)) for one in value]
    return []


def _choices(row: Row, chosen: str) -> tuple[str, ...]:
    """A list in one cell, or a column for each, such as A, B, C and D."""
    cells = {fold(heading): cell for heading, cell in row.others.items()}
    if chosen:
        found = [cells[name] for name in map(fold, chosen.split("+")) if name in cells]
    else:
        found = [cells[name] for name in _LISTS if name in cells][:1]
        found = found or [cells[name] for name in sorted(cells) if _ONE_CHOICE.fullmatch(name)]
    return tuple(_list_in(found[0]) if len(found) == 1 else map(clean, found))


def _keys(
    name: str, asked: Sequence[tuple[str, tuple[str, ...]]]
) -> Callable[..., Mapping[str, str]]:
    """How a table writes its right answers: as numbers from 0 or from 1, as letters, or in full."""
    ways: dict[str, Callable[[Sequence[str]], Mapping[str, str]]] = {
        "count from 0": lambda own: {str(at): one for at, one in enumerate(own)},
        "count from 1": lambda own: {str(at): one for at, one in enumerate(own, 1)},
        "are letters": lambda own: (
            dict(zip(ascii_uppercase.lower(), own, strict=False))
            | {str(at): one for at, one in enumerate(own, 1)}
        ),
        "are in full": lambda own: {one.casefold(): one for one in own},
    }
    fits = {
        way: sum(answer.casefold() in keys(own) for answer, own in asked)
        for way, keys in ways.items()
    }
    if fits["count from 0"] == fits["count from 1"] == max(fits.values()) > 0:
        raise LayerscopeError(
            f"{name}: it is not clear whether the answers count from 0 or from 1. Write them as "
            "letters, or in full."
        )
    return ways[max(fits, key=fits.__getitem__)]


def read_questions(path: Path, chosen: Choices, encoding: str | None, seed: int) -> ItemSet:
    """With no column of answers, the last word of each text is to be predicted."""
    roles = {role: name for role, name in chosen.items() if role != "choices"}
    with only_table(path, MAX_BYTES, encoding) as file:
        table = read_table(file, COLUMNS.with_choices(roles))
        rows = [row for row in read_rows(table, path.name, seed)[0] if not row.is_filler]
    asked = [
        (clean(row.cells.get("answer", "")), _choices(row, chosen.get("choices", "")))
        for row in rows
    ]
    has_choices = "choices" in chosen or any(own for _, own in asked)
    is_labelled = fold(table.used.get("answer", "")) == "label" and "answer" not in chosen
    if (has_choices and "answer" not in table.used) or (is_labelled and not has_choices):
        raise LayerscopeError(
            f"{path.name} is no test for a decoder. Give the columns question, choices and answer; "
            "or context and continuation; or only a text, whose last word is to be predicted."
        )
    keys, found, skipped = _keys(path.name, asked), [], []
    for row, (answer, choices) in zip(rows, asked, strict=True):
        text = clean(row.cells.get("question", ""))
        if "answer" not in table.used and (parts := _LAST_WORD.fullmatch(text[-MAX_CONTEXT:])):
            text, answer = parts.groups()
        if has_choices:
            answer = keys(choices).get(answer.casefold(), "") if all(choices) else ""
        if text and answer and len(text) <= MAX_CONTEXT:
            found.append(Question(**vars(as_item(row.number, text, answer)), choices=choices))
        else:
            lacks = "its answer among its choices" if has_choices else "what follows it"
            skipped.append(Skipped(row.number, row.problem or f"it needs a text, and {lacks}."))
    notes = (*encoding_notes([table.text]), *table.notes)
    return ItemSet(
        path.name,
        tuple(found),
        tuple(skipped),
        notes,
        table.description,
        tuple(table.headings),
        unit="text",
        task="multiple choice" if has_choices else "next word",
        used=table.chosen,
    )
