"""Read lines that hold a text and its label: with a tab between, or as fastText has them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .. import delimited, tables
from ..decoding import TextFile
from ..documents import Document
from .vertical import is_phrase

_SAMPLE_ROWS, _LONGEST_LABEL, _MOST_WORDS = 1000, 60, 3
_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)")


def label_column(text: TextFile) -> int | None:
    """Which of the two columns holds the labels, from 0. None if this is no such file."""
    rows = [_cells(row) for row in delimited.first_rows(text.head, "\t", _SAMPLE_ROWS) if any(row)]
    pairs = [row for row in rows if len(row) == 2 and all(row)]
    if len(pairs) < max(3, 0.8 * len(list(filter(None, rows)))):
        return None
    first, second = zip(*pairs, strict=True)
    if _are_labels(second, first):
        return 1
    return 0 if _are_labels(first, second) and not _are_speakers(first) else None


def _cells(row: Sequence[str]) -> list[str]:
    """Indentation gives an empty first cell, which is kept. Empty cells at the end are not."""
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _are_labels(labels: Sequence[str], texts: Sequence[str]) -> bool:
    """Labels are short names that recur, or numbers, beside longer texts."""
    return (
        all(len(label) <= _LONGEST_LABEL and len(label.split()) <= _MOST_WORDS for label in labels)
        and all(any(map(str.isalnum, label)) for label in labels)
        and (len(set(labels)) <= 0.7 * len(labels) or all(map(str.isdecimal, labels)))
        and sum(map(len, texts)) > sum(map(len, labels))
        and sum(map(is_phrase, texts)) >= len(texts) / 2
    )


def _are_speakers(labels: Sequence[str]) -> bool:
    """In a play or a transcript, names in capitals take turns."""
    return all(one.isupper() and one != following for one, following in pairwise(labels))


def documents(text: TextFile, label_at: int, notes: list[str]) -> Iterator[Document]:
    """A line with no tab is a text with no label."""
    skipped = {}
    for number, row in enumerate(delimited.rows(text.lines(), "\t", text.name), start=1):
        cells = _cells(row)
        label = cells.pop(-1 if label_at else 0) if len(cells) > 1 else ""
        if any(cells):
            metadata = {"label": label} if label else {}
            yield Document.of(f"{text.name}, row {number}", "\t".join(cells), metadata)
        elif label:
            skipped[number] = "its text is empty."
    notes += tables.skipped_notes(text.name, skipped)


def is_fasttext(text: TextFile) -> bool:
    return bool(_FASTTEXT_LABEL.match(text.head))


def fasttext_documents(text: TextFile) -> Iterator[Document]:
    for number, line in enumerate(text.lines(), start=1):
        labels = " ".join(_FASTTEXT_LABEL.findall(line))
        own = _FASTTEXT_LABEL.sub("", line).strip()
        yield Document.of(f"{text.name}, row {number}", own, {"label": labels} if labels else {})
