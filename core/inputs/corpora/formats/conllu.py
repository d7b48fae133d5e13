"""Read CoNLL-U with its own sentences, spacing and tokens: forms or lemmas, with their tags."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, islice, pairwise
from typing import TYPE_CHECKING

from ....errors import LayerscopeError
from ...reading.decoding import TextFile
from ...text.documents import Document, Word, as_saved
from ...text.tokens import is_unspaced
from .corpus_file import CorpusFile

if TYPE_CHECKING:
    from conllu import Token, TokenList

_FIRST_WORD = re.compile(r"(?:#[^\r\n]*+\s++)*+1(?:-\d+)?(?:\t[^\t\r\n]+){9}\s*?[\r\n]")
# Under other names, the columns that are not needed stay unparsed. An eleventh shows a bad line.
_FIELDS = ("id", "form", "lemma", "upos", *(f"column {n}" for n in range(5, 12)))
_MISC = "column 10"
_ABOUT_SENTENCE = re.compile(r"sent_id|text|translit|newpar|global\.")
_MAX_SENTENCE_LINES = 10_000
SOURCE = "sent_id prefix"
"""The variable for a sentence's id without its number, which in a treebank names its source."""
_SENTENCE_NUMBER = re.compile(r"[-_:. ]?s?\d{1,12}$")


def recognises(text: TextFile) -> bool:
    return bool(_FIRST_WORD.match(text.head))


class Treebank:
    """A file's `divide_by` names a comment: wherever its value changes, a new document starts."""

    def __init__(self, file: CorpusFile) -> None:
        self._file, self._is_divided, self._unlike_text = file, False, 0
        self._records_spacing = "SpaceAfter=No" in file.text.head

    def documents(self) -> Iterator[Document]:
        """A document keeps the comments that have only one value in it, as its metadata."""
        file, name = self._file, self._file.name
        for number, sentences in groupby(self._numbered(), lambda pair: pair[0]):
            metadata: dict[str, str] = {}
            words = self._words((sentence for _, sentence in sentences), metadata)
            title = f"{name}, document {number}" if number else name
            yield Document.of_tokens(title, words, metadata)
        if dropped := sorted(file.varying - {SOURCE})[:10]:
            file.notes.append(
                f"{name}: comments that change within a document are kept only when parts are "
                f"compared by one of them: {', '.join(dropped)}."
            )
        if self._is_divided:
            file.notes.append(
                f"A document is each run of consecutive sentences with the same {file.divide_by}."
            )
        if self._unlike_text:
            file.notes.append(
                f'{name}: the "# text" line does not fit the words in {self._unlike_text:,} of the '
                "sentences, so their text is built from the words."
            )

    def _numbered(self) -> Iterator[tuple[int, "TokenList"]]:
        """Yield each sentence with the number of its document."""
        number, last = 0, None
        for sentence in _sentences(self._file.text):
            is_new = any(key.startswith("newdoc") for key in sentence.metadata)
            value = _comments(sentence).get(self._file.divide_by or "", last)
            self._is_divided |= last is not None and value != last and not is_new
            number, last = number + (is_new or value != last), value
            yield number, sentence

    def _words(self, sentences: Iterator["TokenList"], metadata: dict[str, str]) -> Iterator[Word]:
        changed, last = set(), ""
        for sentence in sentences:
            for name, value in _comments(sentence).items():
                if metadata.setdefault(name, value) != value:
                    changed.add(name)
            if not (units := _written_units(sentence)):
                continue
            spelt = self._spelt([unit for unit, _ in units], sentence.metadata.get("text"))
            spelt[0] = _gap_before(sentence, last, spelt[0][1]), spelt[0][1]
            last = spelt[-1][1]
            for at, ((before, spelling), (_, parts)) in enumerate(zip(spelt, units, strict=True)):
                # A contraction gives its parts, as only they have tags.
                first, *others = parts
                yield Word(*self._tagged(first), spelling, before, opens_sentence=at == 0)
                yield from (Word(*self._tagged(part), "") for part in others)
        self._file.varying |= changed
        for name in changed | ({SOURCE} - {self._file.divide_by}):
            metadata.pop(name, None)

    def _tagged(self, word: "Token") -> tuple[str, str]:
        lemma = word["lemma"].strip()
        has_lemma = lemma not in ("", "_")
        self._file.has_lemmas |= has_lemma
        token = lemma if self._file.lemmas and has_lemma else word["form"].strip()
        return token, word["upos"].strip(" _")

    def _spelt(self, units: Sequence["Token"], text: str | None) -> list[tuple[str | None, str]]:
        """The space before each unit, and its spelling: as in the sentence's text, if any."""
        forms = [as_saved(unit["form"].strip()) for unit in units]
        if text and (found := _in_text(forms, as_saved(text))):
            return found
        self._unlike_text += bool(text)
        gaps = ["" if "SpaceAfter=No" in unit[_MISC] else " " for unit in units]
        self._records_spacing = self._records_spacing or "" in gaps
        if not self._records_spacing:
            return [(None, form) for form in forms]
        return list(zip(["", *gaps], forms, strict=False))


def _written_units(sentence: "TokenList") -> list[tuple["Token", list["Token"]]]:
    """Each word or contraction of the text, with the words in it. Empty nodes are not words."""
    units: list[tuple[Token, list[Token]]] = []
    parts = range(0)
    for word in sentence:
        if isinstance(number := word["id"], int):
            if number not in parts:
                units.append((word, []))
            units[-1][1].append(word)
        elif number[1] == "-":
            parts = range(number[0], number[2] + 1)
            units.append((word, []))
    return [(unit, words) for unit, words in units if words]


def _in_text(forms: Sequence[str], text: str) -> list[tuple[str | None, str]]:
    """The space before each form in a text, and its spelling there. Empty if they differ."""
    squeezed = ["".join(form.split()) for form in forms]
    if "".join(squeezed) != "".join(text.split()):
        return []
    places = [at for at, letter in enumerate(text) if not letter.isspace()]
    cuts = accumulate(map(len, squeezed), initial=0)
    spans = [(places[first], places[stop - 1] + 1) for first, stop in pairwise(cuts)]
    return [
        (text[at:start], text[start:end]) for (_, at), (start, end) in pairwise([(0, 0), *spans])
    ]


def _gap_before(sentence: "TokenList", previous: str, first: str) -> str:
    """What parts a sentence's first word from the previous word of its document."""
    if not previous:
        return ""
    if any(key.startswith("newpar") for key in sentence.metadata):
        return "\n"
    return "" if is_unspaced(previous[-1]) and is_unspaced(first[0]) else " "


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
