"""Read CoNLL-U with its own tokenisation: forms or lemmas, each with its part of speech."""

import re
from collections.abc import Iterator
from itertools import groupby, islice
from typing import TYPE_CHECKING

from ...errors import LayerscopeError
from ..decoding import TextFile
from ..documents import Document

if TYPE_CHECKING:
    from conllu import TokenList

_FIRST_WORD = re.compile(r"(?:#[^\r\n]*+\s++)*+1(?:-\d+)?(?:\t[^\t\r\n]+){9}\s*?[\r\n]")
# Under other names, the columns that are not needed stay unparsed. An eleventh shows a bad line.
_FIELDS = ("id", "form", "lemma", "upos", *(f"column {n}" for n in range(5, 12)))
_ABOUT_SENTENCE = re.compile(r"sent_id|text|translit|newpar|global\.")
_MAX_SENTENCE_LINES = 10_000


def recognises(text: TextFile) -> bool:
    return bool(_FIRST_WORD.match(text.head))


def documents(text: TextFile, lemmas: bool, notes: list[str]) -> Iterator[Document]:
    """A document keeps the comments that have only one value in it, as its metadata."""
    varying: set[str] = set()
    words = lemmatised = 0

    def tagged(
        sentences: Iterator[tuple[int, "TokenList"]], metadata: dict[str, str]
    ) -> Iterator[tuple[str, str]]:
        nonlocal words, lemmatised
        changed = set()
        for _, sentence in sentences:
            for key, value in sentence.metadata.items():
                name = "id" if key.startswith("newdoc") else key.removeprefix("meta::")
                is_kept = value and not _ABOUT_SENTENCE.match(key)
                if is_kept and metadata.setdefault(name, value) != value:
                    changed.add(name)
            # A contraction gives its parts, as only they have tags. Empty nodes are not words.
            for word in (word for word in sentence if isinstance(word["id"], int)):
                lemma = word["lemma"].strip()
                has_lemma = lemma not in ("", "_")
                words, lemmatised = words + 1, lemmatised + has_lemma
                token = lemma if lemmas and has_lemma else word["form"].strip()
                yield token, word["upos"].strip(" _")
        varying.update(changed)
        for name in changed:
            del metadata[name]

    for number, sentences in groupby(_sentences(text), lambda pair: pair[0]):
        metadata: dict[str, str] = {}
        name = f"{text.name}, document {number}" if number else text.name
        yield Document.of_tokens(name, tagged(sentences, metadata), metadata)
    if lemmas and words and not lemmatised:
        raise LayerscopeError(f"{text.name} has no lemmas. Turn lemmas off.")
    if varying:
        notes.append(
            f"{text.name}: comments that change within a document are not kept: "
            f"{', '.join(sorted(varying)[:10])}. Start a document with # newdoc where they change."
        )


def _sentences(text: TextFile) -> Iterator[tuple[int, "TokenList"]]:
    """Yield each sentence with the number of its document."""
    document = 0
    lines = enumerate(map(str.strip, text.lines()), start=1)
    for has_text, group in groupby(lines, lambda pair: bool(pair[1])):
        while has_text and (block := list(islice(group, _MAX_SENTENCE_LINES))):
            sentence = _parse([line for _, line in block])
            if sentence is None:
                number = next(n for n, line in block if _parse([line]) is None)
                raise LayerscopeError(
                    f"{text.name}, line {number:,}: CoNLL-U needs a word's number, then nine more "
                    "cells, separated by tabs. Correct the line."
                )
            document += any(key.startswith("newdoc") for key in sentence.metadata)
            yield document, sentence


def _parse(lines: list[str]) -> "TokenList | None":
    """Parse a sentence, or return None if one of its lines is malformed."""
    from conllu import parse_token_and_metadata
    from conllu.exceptions import ParseException

    # The library also splits at two spaces, which in a line with tabs belong to a cell.
    data = "\n".join(re.sub(" +", " ", x) if "  " in x and "\t" in x else x for x in lines)
    try:
        sentence = parse_token_and_metadata(
            data, _FIELDS, metadata_parsers={"__fallback__": lambda key, value: (key, value)}
        )
    except (ParseException, ValueError):
        return None
    is_sound = all(len(w) == 10 and w["id"] is not None and w["form"].strip() for w in sentence)
    return sentence if is_sound else None
