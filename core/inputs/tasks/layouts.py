"""Telling from a table's columns which task it holds, and which column is which."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from ..items import texts, words
from ..reading import markup
from ..reading.decoding import TextFile
from ..reading.files import InputFile
from ..tables import concordances
from ..tables.columns import Choices, Columns, RivalColumnsError, UnclearColumnsError, fold
from ..tables.fasttext import is_fasttext
from ..tables.table import is_binary, read_table

_SCORES = ("score", "similarity", "similarityscore", "relatednessscore", "label", "labels", "gold")
_STEMS = ("sentence", "sent", "text", "question", "s")
RETRIEVAL = Columns(
    {
        "query": ("query", "queries", "question", "anchor", "frage", "requete"),
        "document": (
            *("document", "doc", "passage", "answer", "positive", "paragraph", "context"),
            *("antwort", "reponse"),
        ),
        "score": ("score", "relevance", "relevant", "label"),
    },
    required=("query", "document"),
)
PAIRS = Columns(
    {
        "first": ("first", "premise", *(stem + end for stem in _STEMS for end in "1a")),
        "second": ("second", "hypothesis", *(stem + end for stem in _STEMS for end in "2b")),
        "score": (*_SCORES, "isduplicate", "duplicate", "paraphrase", "same", "match"),
    },
    required=("first", "second", "score"),
)
# What a row is, with the task and the unit that go with it.
_KINDS = {
    "word": ("labels", "word", words.COLUMNS),
    "text": ("labels", "text", Columns(texts.COLUMNS.headings, ("text", "label"))),
    "retrieval": ("retrieval", "text", RETRIEVAL),
    "pairs": ("pairs", "text", PAIRS),
}
_BY_CONTENT = {
    "text": ("text", "label"),
    "retrieval": ("query", "document"),
    "pairs": ("first", "second", "score"),
}
_ROWS_READ, _NUMBER = 2000, re.compile(r"-?\d+([.,]\d+)?|true|false|yes|no", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    task: str
    unit: str
    columns: Choices


def find_layout(file: InputFile, task: str | None, unit: str | None, chosen: Choices) -> Layout:
    """By what the user has said; then by the headings; then by what the columns hold."""
    kinds = [
        kind
        for kind, (own_task, own_unit, columns) in _KINDS.items()
        if task in (None, own_task)
        and unit in (None, own_unit)
        and (kind == "word" or all(role in columns.headings for role in chosen))
    ]
    if set(chosen) & {*texts.COLUMNS.required, *RETRIEVAL.required, *PAIRS.required}:
        kinds = [kind for kind in kinds if kind != "word"]
    if not kinds:
        roles = "text, label; word, context, label; query, document; or first, second, score"
        raise UnclearColumnsError(
            f"The task, the unit and the columns do not go together. The roles are: {roles}.", []
        )
    if kinds == ["word"] or ("word" in kinds and _is_ufsac(file)):
        return Layout("labels", "word", chosen)
    if "text" in kinds and not is_binary(file) and is_fasttext(TextFile(file)):
        return Layout("labels", "text", chosen)
    headings, fitting = _by_headings(file, kinds, chosen)
    if "word" in fitting:  # Its context would do for a text, or for a document.
        fitting = ["word"]
    if "retrieval" in fitting and "text" in fitting and not _has_classes(file, headings):
        fitting.remove("text")
    if len(fitting) == 1:
        return Layout(*_KINDS[fitting[0]][:2], chosen)
    guesses = [] if fitting else list(_by_content(file, headings, kinds, chosen))
    if len(guesses) == 1:
        return guesses[0]
    if not fitting and (len(kinds) == 1 or (chosen.keys() - {"label", "score"})):
        return Layout(*_KINDS[kinds[0]][:2], chosen)  # Its reader says what it lacks.
    listed = ", ".join(heading[:40] for heading in headings[:12])
    unclear = f"{file.name} has the columns {listed}, and it is not clear which are meant."
    if fitting:
        tasks = [_KINDS[kind][0] for kind in fitting]
        advice = f"Say which task it is: {' or '.join(tasks)}."
        raise UnclearColumnsError(f"{unclear} {advice}", headings, task=tasks[0])
    raise UnclearColumnsError(
        f"{unclear} Choose them. The roles are text and label; query and document; first, second "
        "and score; or word, context and label.",
        headings,
        columns={"text": "HEADING", "label": "HEADING"},
    )


def likeliest_columns(file: InputFile, headings: Sequence[str]) -> dict[str, str]:
    """A guess for a form to show: the longest column of texts, and the first column of classes."""
    names, columns = _columns(file, headings)
    held = dict(zip(names, map(_content, columns), strict=True))
    lengths = {name: len("".join(own)) for name, own in zip(names, columns, strict=True)}
    found = {
        "text": max((n for n in names if held[n] == "text"), key=lengths.__getitem__, default=""),
        "label": next((n for kind in ("class", "number") for n in names if held[n] == kind), ""),
    }
    return {role: name for role, name in found.items() if name}


def _is_ufsac(file: InputFile) -> bool:
    return not is_binary(file) and bool(markup.root_of(TextFile(file)))


def _by_headings(file: InputFile, kinds: list[str], chosen: Choices) -> tuple[list[str], list[str]]:
    """The table's headings or its first row, and the kinds of row that have those headings."""
    headings, fitting = [], []
    for kind in kinds:
        try:
            if kind == "word":
                layouts = words.layouts(chosen)
            else:  # A text may be several columns joined, which only its reader can find.
                own = {role: name.split("+")[0] for role, name in chosen.items()}
                layouts = [_KINDS[kind][2].with_choices(own)]
            headings = read_table(file, *layouts).headings
            fitting.append(kind)
        except UnclearColumnsError as error:
            headings = headings if fitting else error.headings
            is_kwic = kind == "word" and concordances.neighbours(error.headings)
            if is_kwic or isinstance(error, RivalColumnsError):
                fitting.append(kind)
    return headings, fitting


def _first_rows(file: InputFile, headings: Sequence[str]) -> tuple[list[list[str]], bool]:
    """Some rows of every column. They start with the `headings`, unless those are JSON's keys."""
    roles = {f"column {at}": at for at in range(1, len(headings) + 1)}
    columns = Columns({role: (role,) for role in roles}, tuple(roles))

    def read(names: Sequence[object]) -> list[list[str]]:
        table = read_table(
            file, columns.with_choices(dict(zip(roles, map(str, names), strict=True)))
        )
        return [
            [row.cells[role].strip() for role in roles] for row in islice(table.rows, _ROWS_READ)
        ]

    with suppress(UnclearColumnsError):
        if (rows := read(list(roles.values()))) and list(map(fold, rows[0])) == list(
            map(fold, headings)
        ):
            return rows, True
    named = [heading for heading in headings if heading]
    return (read(headings) if len(named) == len(headings) else []), False


def _content(cells: Sequence[str]) -> str:
    """Whether a column holds a "text" in each row, a "number", a "class", or else an "id"."""
    cells = [cell for cell in cells if cell] or [""]
    recur = len(set(cells)) <= 0.7 * len(cells)
    if all(map(_NUMBER.fullmatch, cells)):
        return "number" if recur or not all(map(str.isdecimal, cells)) else "id"
    sizes = [
        max(len(cell.split()), sum(letter > "\u2e7f" for letter in cell) / 2) for cell in cells
    ]
    if sum(sizes) > 4 * len(sizes) or (not recur and sum(sizes) >= 2 * len(sizes)):
        return "text"
    return "class" if recur else "id"


def _has_classes(file: InputFile, headings: Sequence[str]) -> bool:
    """Beside queries and documents, a label that is a number is only their relevance."""
    rows, _ = _first_rows(file, headings)
    labels = texts.COLUMNS.headings["label"]
    places = (at for at, heading in enumerate(headings) if fold(heading) in labels)
    return any(_content([row[at] for row in rows[1:]]) == "class" for at in places)


def _is_figure(cell: str) -> bool:
    """A word such as "No" can be a heading, though it can also be a value."""
    return bool(_NUMBER.fullmatch(cell)) and not cell.isalpha()


def _columns(file: InputFile, headings: Sequence[str]) -> tuple[list[str], list[list[str]]]:
    """Each column's heading, or its number if there is no header, and its first cells."""
    rows, starts_with_headings = _first_rows(file, headings)
    if len(rows) < 3:
        return [], []
    columns = [[row[at] for row in rows[starts_with_headings:]] for at in range(len(headings))]
    has_header = not starts_with_headings or all(
        len(heading.split()) < 4 and not _is_figure(heading) and heading not in column
        for heading, column in zip(headings, columns, strict=True)
        if heading
    )
    return list(headings) if has_header else [str(n + 1) for n in range(len(headings))], columns


def _by_content(
    file: InputFile, headings: Sequence[str], kinds: list[str], chosen: Choices
) -> Iterator[Layout]:
    """One text and a class are labels; two texts and a number are pairs; two texts are a search."""
    names, columns = _columns(file, headings)
    held = list(map(_content, columns))
    with_ = {kind: [n for n, own in zip(names, held, strict=True) if own == kind] for kind in held}
    with_texts, numbers = with_.get("text", []), with_.get("number", [])
    found: Mapping[str, list[str]] = {
        "text": [*with_texts, *with_.get("class", []), *numbers] if len(with_texts) == 1 else [],
        "retrieval": with_texts if len(with_texts) == 2 and not numbers else [],
        "pairs": [*with_texts, *numbers] if len(with_texts) == 2 else [],
    }
    flags = [columns[names.index(name)] for name in found["text"][1:]]
    is_one_hot = len(flags) > 1 and all(set(column) <= {"0", "1", ""} for column in flags)
    if is_one_hot and texts.COLUMNS.is_header(names):
        yield Layout("labels", "text", chosen)
    for kind, roles in _BY_CONTENT.items():
        if kind in kinds and len(found[kind]) == len(roles):
            guessed = dict(zip(roles, found[kind], strict=True))
            if all(fold(guessed.get(role, "")) == fold(name) for role, name in chosen.items()):
                yield Layout(*_KINDS[kind][:2], guessed)
