"""Read CoNLL-U with its own tokenisation: forms or lemmas, each with its part of speech."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice

from ...errors import LayerscopeError
from ..decoding import TextFile
from ..documents import Document
from ..tokens import normalise

_FIRST_WORD = re.compile(r"(?:#[^\r\n]*+\s++)*+1(?:-\d+)?(?:\t[^\t\r\n]+){9}\s*?[\r\n]")
_ID = re.compile(r"\d+([-.]\d+)?")
_CHUNK_SIZE = 50_000
Word = tuple[int, str, str]
"""A word's document number, token and part of speech."""


def recognises(text: TextFile) -> bool:
    return bool(_FIRST_WORD.match(text.head))


def _words(text: TextFile, lemmas: bool) -> Iterator[Word]:
    """Yield words, skipping empty nodes. A contraction gives its parts, as only they have tags."""
    document = read = lemmatised = 0
    for number, line in enumerate(text.lines(), start=1):
        line = line.strip()
        if not line or line.startswith("#"):
            document += line[1:].lstrip().startswith("newdoc")
            continue
        cells = line.split("\t")
        if len(cells) != 10 or not _ID.fullmatch(cells[0]) or not cells[1].strip():
            raise LayerscopeError(
                f"{text.name}, line {number:,}: CoNLL-U needs a word's number, then nine more "
                f"cells, separated by tabs. This line has {len(cells)} in all. Correct it."
            )
        if cells[0].isdecimal():
            form, lemma, tag = (cell.strip() for cell in cells[1:4])
            has_lemma = lemma not in ("", "_")
            read, lemmatised = read + 1, lemmatised + has_lemma
            token = normalise(lemma if lemmas and has_lemma else form) or form
            yield document, token, tag.strip("_")
    if lemmas and read and not lemmatised:
        raise LayerscopeError(f"{text.name} has no lemmas. Turn lemmas off.")


def documents(text: TextFile, lemmas: bool) -> Iterator[Document]:
    def chunks(words: Iterator[Word], tags: Counter[tuple[str, str]]) -> Iterator[list[str]]:
        while chunk := list(islice(words, _CHUNK_SIZE)):
            tags.update((token, tag) for _, token, tag in chunk if tag)
            yield [token for _, token, _ in chunk]

    for number, words in groupby(_words(text, lemmas), lambda word: word[0]):
        tags: Counter[tuple[str, str]] = Counter()
        name = f"{text.name}, document {number}" if number else text.name
        yield Document(name, chunks(words, tags), tags)
