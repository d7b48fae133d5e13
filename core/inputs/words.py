"""Read a word set: a table of words in context, validated row by row."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from ..errors import LayerscopeError, LimitError
from ..hashing import digest
from . import markup
from .columns import Choices, Columns
from .decoding import TextFile
from .files import InputFile
from .spans import Span, find_spans, span_at
from .tables import Table, name_rows, read_table
from .ufsac import read_ufsac
from .workbooks import is_workbook

MIN_WORDS = 3
MAX_ROWS, MAX_BYTES, MAX_CONTEXT = 100_000, 200 * 2**20, 100_000
COLUMNS = Columns(
    {
        "word": ("word", "words", "target", "targetword", "token", "term", "mot", "wort"),
        "context": ("context", "sentence", "text", "contexte", "phrase", "kontext", "satz"),
        "label": (
            *("label", "topic", "class", "category", "etiquette", "theme", "thema"),
            *("categorie", "kategorie", "classe", "klasse", "sujet"),
        ),
        "start": ("start", "offset", "debut"),
    },
    required=("word", "context"),
)


@dataclass(frozen=True)
class Word:
    """One use of a word, written `context[start:end]`. `label` and `source` may be empty."""

    row: int
    word: str
    context: str
    start: int
    end: int
    label: str = ""
    source: str = ""


@dataclass(frozen=True)
class Skipped:
    row: int
    reason: str


@dataclass(frozen=True)
class WordSet:
    name: str
    words: tuple[Word, ...]
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()
    description: str = ""
    headings: tuple[str, ...] = ()

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the rows, the same in every file format.

        It covers the reasons for skipped rows, so rewording a reason changes result ids.
        """
        return digest([astuple(word) for word in self.words], [astuple(s) for s in self.skipped])


class _UnusableRowError(Exception):
    pass


def _open_table(file: InputFile, chosen: Choices) -> Table:
    if is_workbook(file) or not (root := markup.root_of(text := TextFile(file))):
        return read_table(file, COLUMNS.with_choices(chosen))
    if root == "corpus":
        return read_ufsac(text)
    if text.head.startswith("<?xml"):
        raise LayerscopeError(
            f"{file.name} is XML but not UFSAC: it opens with <{root}>, not <corpus>. Give a table."
        )
    return read_table(file, COLUMNS.with_choices(chosen))


def read_words(path: Path, columns: Choices | None = None) -> WordSet:
    """Read a user's table. A row that cannot be used is skipped, and its reason recorded."""
    table = _open_table(InputFile.at(path, MAX_BYTES), columns or {})
    if len(rows := list(islice(table.rows, MAX_ROWS + 1))) > MAX_ROWS:
        raise LimitError(f"{path.name} is past the limit of {MAX_ROWS:,} rows. Take a sample.")
    words, repeated, skipped = [], [], []
    for row, cells in rows:
        try:
            word, is_repeated = _read_row(row, cells)
        except _UnusableRowError as error:
            skipped.append(Skipped(row, str(error)))
            continue
        words.append(word)
        if is_repeated:
            repeated.append(row)
    require_enough(path.name, words, skipped)
    words, merged = _merge_labels(words)
    notes = [*table.notes, *_row_notes(words, repeated), *merged]
    spare = [
        heading for heading in table.headings if heading and heading not in table.used.values()
    ]
    if spare and not columns and not any(word.label for word in words):
        notes.append(f"No column is read as the label. Choose one if it is: {', '.join(spare)}.")
    headings = tuple(table.headings)
    return WordSet(
        path.name, tuple(words), tuple(skipped), tuple(notes), table.description, headings
    )


def require_enough(name: str, words: Sequence[Word], skipped: Sequence[Skipped]) -> None:
    distinct = len({(word.context, word.start, word.end) for word in words})
    if distinct < MIN_WORDS:
        advice = f"Row {skipped[0].row}: {skipped[0].reason}" if skipped else "Add more rows."
        raise LayerscopeError(
            f"{name}: comparing layers needs at least {MIN_WORDS} different usable rows, and it "
            f"has {distinct} ({len(skipped)} skipped). {advice}"
        )


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _normalise(text: str) -> str:
    return " ".join(_composed(text).split())


def _read_row(row: int, cells: dict[str, str] | str) -> tuple[Word, bool]:
    """Return the row's word, and whether it occurs more than once in its context."""
    if isinstance(cells, str):
        raise _UnusableRowError(cells)
    if max(len(cells["word"]), len(cells["context"])) > MAX_CONTEXT:
        raise _UnusableRowError(f"it is past the limit of {MAX_CONTEXT:,} characters. Shorten it.")
    word, context = _normalise(cells["word"]), _normalise(cells["context"])
    if not word or not context:
        raise _UnusableRowError(f"the {'context' if word else 'word'} is empty. Fill it in.")
    if offset := cells.get("start", "").strip():
        spans = [_span_from_offset(word, cells["context"], offset)]
    elif not (spans := find_spans(word, context)):
        raise _UnusableRowError(
            f'"{word}" is not in its context as a whole word. Check the spelling, or give its '
            'offset in a "start" column.'
        )
    return Word(row, word, context, *spans[0], _normalise(cells.get("label", ""))), len(spans) > 1


def _span_from_offset(word: str, typed: str, offset: str) -> Span:
    """Convert an offset in the context as typed to a span in the normalised context."""
    try:
        number = float(offset.replace(",", "."))
    except ValueError:
        number = -1
    if not (0 <= number < 10**9 and float(number).is_integer()):
        raise _UnusableRowError(f'the start "{offset}" is not a whole number from 0 up.')
    start, context = int(number), _normalise(typed)
    # The offset may also have been counted before spaces were added or accents decomposed.
    for candidate in (len(_normalise(typed[:start] + "x")) - 1, start):
        if span := span_at(word, context, candidate):
            return span
    raise _UnusableRowError(
        f'"{word}" does not begin at character {start} of its context. Count from 0, or leave '
        "the start empty."
    )


def _merge_labels(words: list[Word]) -> tuple[list[Word], list[str]]:
    """Give labels that differ only by case their commonest spelling, with a note for each."""
    spelling: dict[str, str] = {}
    notes = []
    for label, _ in Counter(word.label for word in words).most_common():
        kept = spelling.setdefault(label.casefold(), label)
        if kept != label:
            notes.append(f'The label "{label}" is read as "{kept}".')
    return [replace(word, label=spelling[word.label.casefold()]) for word in words], notes


def _row_notes(words: Sequence[Word], repeated: Sequence[int]) -> list[str]:
    notes = []
    if repeated:
        notes.append(
            f"{name_rows(repeated)}: the word occurs more than once in its context, and the first "
            'exact match is used. Choose another in a "start" column.'
        )
    unlabelled = [word.row for word in words if not word.label]
    if 0 < len(unlabelled) < len(words):
        notes.append(f"{name_rows(unlabelled)}: no label, so left out of the clustering scores.")
    return notes
