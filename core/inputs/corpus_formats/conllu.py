"""Read CoNLL-U with its own tokenisation: forms or lemmas, each with its part of speech."""

import re
from collections.abc import Iterator
from itertools import groupby, islice
from typing import TYPE_CHECKING

from ...errors import LayerscopeError
from ..decoding import TextFile
from ..documents import Document, Word

if TYPE_CHECKING:
    from conllu import TokenList

_FIRST_WORD = re.compile(r"(?:#[^\r\n]*+\s++)*+1(?:-\d+)?(?:\t[^\t\r\n]+){9}\s*?[\r\n]")
# Under other names, the columns that are not needed stay unparsed. An eleventh shows a bad line.
_FIELDS = ("id", "form", "lemma", "upos", *(f"column {n}" for n in range(5, 12)))
_ABOUT_SENTENCE = re.compile(r"sent_id|text|translit|newpar|global\.")
_MAX_SENTENCE_LINES = 10_000
SOURCE = "sent_id prefix"
"""The variable for a sentence's id without its number, which in a treebank names its source."""
_SENTENCE_NUMBER = re.compile(r"[-_:. ]?s?\d{1,12}$")


def recognises(text: TextFile) -> bool:
    return bool(_FIRST_WORD.match(text.head))


class ConlluFile:
    """`divide_by` names a comment: wherever its value changes, a new document starts.

    Once the documents are read, `varying` names the comments that change within one of them.
    """

    def __init__(self, text: TextFile, lemmas: bool, divide_by: str | None) -> None:
        self._text, self._lemmas, self._divide_by = text, lemmas, divide_by
        self._any_word = self._any_lemma = self._is_divided = False
        self.varying: set[str] = set()

    @property
    def notes(self) -> list[str]:
        dropped = sorted(self.varying - {SOURCE})[:10]
        note = (
            f"{self._text.name}: comments that change within a document are kept only when parts "
            f"are compared by one of them: {', '.join(dropped)}."
        )
        runs = f"A document is each run of consecutive sentences with the same {self._divide_by}."
        return ([note] if dropped else []) + ([runs] if self._is_divided else [])

    def documents(self) -> Iterator[Document]:
        """A document keeps the comments that have only one value in it, as its metadata."""
        name = self._text.name
        for number, sentences in groupby(self._numbered(), lambda pair: pair[0]):
            metadata: dict[str, str] = {}
            words = self._words((sentence for _, sentence in sentences), metadata)
            yield Document.of_tokens(
                f"{name}, document {number}" if number else name, words, metadata
            )
        if self._lemmas and self._any_word and not self._any_lemma:
            raise LayerscopeError(f"{name} has no lemmas. Use --lemmatise in place of --lemmas.")

    def _numbered(self) -> Iterator[tuple[int, "TokenList"]]:
        """Yield each sentence with the number of its document."""
        number, last = 0, None
        for sentence in _sentences(self._text):
            is_new = any(key.startswith("newdoc") for key in sentence.metadata)
            value = _comments(sentence).get(self._divide_by or "", last)
            self._is_divided |= last is not None and value != last and not is_new
            number, last = number + (is_new or value != last), value
            yield number, sentence

    def _words(self, sentences: Iterator["TokenList"], metadata: dict[str, str]) -> Iterator[Word]:
        changed = set()
        for sentence in sentences:
            for name, value in _comments(sentence).items():
                if metadata.setdefault(name, value) != value:
                    changed.add(name)
            # A contraction gives its parts, as only they have tags. Empty nodes are not words.
            spellings: dict[int, str] = {}
            for word in sentence:
                number, form = word["id"], word["form"].strip()
                if isinstance(number, int):
                    lemma = word["lemma"].strip()
                    has_lemma = lemma not in ("", "_")
                    self._any_word, self._any_lemma = True, self._any_lemma or has_lemma
                    token = lemma if self._lemmas and has_lemma else form
                    yield Word(token, word["upos"].strip(" _"), spellings.get(number, form))
                elif number[1] == "-":
                    parts = range(number[0], min(number[2], len(sentence)) + 1)
                    spellings = dict.fromkeys(parts, "") | {number[0]: form}
        self.varying |= changed
        for name in changed | ({SOURCE} - {self._divide_by}):
            metadata.pop(name, None)


def _comments(sentence: "TokenList") -> dict[str, str]:
    """The comments that may describe more than this sentence, by their variables' names."""
    found = {
        "id" if key.startswith("newdoc") else key.removeprefix("meta::"): value
        for key, value in sentence.metadata.items()
        if value and not _ABOUT_SENTENCE.match(key)
    }
    source = _SENTENCE_NUMBER.sub("", sentence.metadata.get("sent_id") or "")
    return (found | {SOURCE: source}) if source else found


def _sentences(text: TextFile) -> Iterator["TokenList"]:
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
            yield sentence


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
