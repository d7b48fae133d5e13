"""Read lines that hold a text and its label: apart by a tab or a semicolon, or fastText's."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from ...reading.decoding import TextFile
from ...tables import delimited
from ...tables.fasttext import text_and_labels
from ...tables.table import name_rows, skipped_notes
from ...text.documents import Document
from .vertical import is_phrase

_SAMPLE_ROWS, _LONGEST_LABEL, _MOST_WORDS = 1000, 60, 3
_LAST_SEMICOLON = re.compile(r";(?=[^;\s]+\s*$)")


class Layout(NamedTuple):
    separator: str
    label_is_last: bool


def layout_of(text: TextFile) -> Layout | None:
    """None if this is no such file. After a semicolon, a space shows that it is punctuation."""
    lines = text.head.splitlines(keepends=True)
    for separator in "\t;":
        rows = list(islice(filter(None, _rows(lines, separator, text.name)), _SAMPLE_ROWS))
        pairs = [row for row in rows if len(row) == 2 and all(row)]
        if len(pairs) >= max(3, 0.7 * len(rows)):
            first, second = zip(*pairs, strict=True)
            if _are_labels(second, first):
                return Layout(separator, label_is_last=True)
            if separator == "\t" and _are_labels(first, second) and not _are_speakers(first):
                return Layout(separator, label_is_last=False)
    return None


def _rows(lines: Iterable[str], separator: str, name: str) -> Iterator[list[str]]:
    """Indentation gives an empty first cell, which is kept. Empty cells at the end are not."""
    at_semicolons = (_LAST_SEMICOLON.split(line) for line in lines)
    for row in delimited.rows(lines, "\t", name) if separator == "\t" else at_semicolons:
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        yield cells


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


def documents(text: TextFile, layout: Layout, notes: list[str]) -> Iterator[Document]:
    skipped, unlabelled = {}, []
    for number, cells in enumerate(_rows(text.lines(), layout.separator, text.name), start=1):
        label = cells.pop(-1 if layout.label_is_last else 0) if len(cells) > 1 else ""
        if any(cells):
            unlabelled += [] if label else [number]
            metadata = {"label": label} if label else {}
            yield Document.of(f"{text.name}, row {number}", "\t".join(cells), metadata)
        elif label:
            skipped[number] = "its text is empty."
    notes += skipped_notes(text.name, skipped)
    if unlabelled:
        notes.append(f"Read with no label in {text.name}: {name_rows(unlabelled).lower()}.")


def fasttext_documents(text: TextFile) -> Iterator[Document]:
    for number, line in enumerate(text.lines(), start=1):
        own, labels = text_and_labels(line)
        metadata = {"label": " ".join(labels)} if labels else {}
        yield Document.of(f"{text.name}, row {number}", own, metadata)
