"""Read files with a token on each line: CWB's vertical format, TreeTagger's output and others.

Also running text between <doc> lines, which has the same structure.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from ....errors import LayerscopeError
from ...reading.decoding import TextFile
from ...reading.web_pages import INLINE
from ...tables import delimited
from ...tables.columns import Choices, Columns, UnclearColumnsError, columns_in_words, fold
from ...text.documents import Document, Word
from ...text.tokens import is_unspaced
from .corpus_file import CorpusFile

SUFFIXES = (".vrt", ".vert", ".vertical")
TOKEN_ROLES = ("word", "token", "form")
"""Choosing a column under one of these names says that the file has a token on each line."""
COLUMNS = Columns(
    {
        "text": ("text", "token", "word", "form"),
        "tag": ("upos", "pos"),
        "lemma": ("lemma", "lemme"),
        "document": ("docid", "doc", "document"),
    },
    required=("text",),
)
_ELEMENT = re.compile(r"""<(/?)([A-Za-z][\w:.-]*)((?:"[^"]*"|'[^']*'|[^<>\t"'])*)>|<[?!].*>""")
_ELEMENTS = re.compile(rf"(?:(?:{_ELEMENT.pattern}) *)++")
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_DOCUMENT_ELEMENTS = ("doc", "text", "document", "article", "file")
_SENTENCE_MARKS, _PARAGRAPH_MARKS = {"s", "sentence", "EOS"}, {"p", "paragraph", "head"}
_BLANK, _GLUE = "", "g"
_DECLARED_COLUMNS = re.compile(r"#vrt positional-attributes: ([^>]+?) *-->")  # As Korp writes it.
_TAG = re.compile(r"[A-Z][A-Z0-9$_:+.-]*|[BIES]-\w+")
_NO_LEMMA = ("", "_", "<unknown>", "@card@", "@ord@")
_ANNOTATION_HEADINGS = {"pos", "upos", "tag", "lemma", "lemme"}
_SAMPLE_LINES = 500


class _Section(NamedTuple):
    """The document that a line belongs to."""

    number: int
    attributes: dict[str, str]


class _Line(NamedTuple):
    """`above` is what came since the line before: elements, by their names, and blank lines."""

    number: int
    section: _Section
    text: str
    above: list[str]


def is_phrase(cell: str) -> bool:
    """Whether a cell holds more than a token."""
    return len(cell.split()) > 1 or sum(map(is_unspaced, cell)) > 8


def _share(flags: Iterator[object]) -> float:
    found = list(map(bool, flags))
    return sum(found) / max(1, len(found))


def _is_comment(line: str) -> bool:
    return line == "EOS" or (line.startswith("#") and "\t" not in line and "=" in line)


def _separator(lines: Sequence[str]) -> str | None:
    """Find what stands between the cells of nearly every line. None means spaces."""
    if _share("\t" in line for line in lines) >= 0.8:
        return "\t"
    shares = {s: _share(s in x[1:-1] for x in lines) for s in "|;,/_"}
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= 0.8 and _share(" " in x for x in lines) < 0.2 else None


class VerticalFile:
    """A text file, seen as one token a line. `is_recognised` says whether it is one."""

    def __init__(self, text: TextFile) -> None:
        self._text = text
        lines = [line.strip() for line in islice(text.head.splitlines(), _SAMPLE_LINES)]
        self._has_markup = text.file.suffix in SUFFIXES or any(map(_ELEMENT.fullmatch, lines))
        # Blank lines end sentences, unless elements do, or there is one after every token.
        has_elements = "</s>" in text.head or "</sentence>" in text.head
        self._blank_ends_sentence = not has_elements and _share(not x for x in lines) < 0.45
        self._has_glue = bool(re.search(r"<g ?/>", text.head))
        lines = [x for x in lines if x and not _ELEMENTS.fullmatch(x) and not _is_comment(x)]
        self._separator = _separator(lines)
        self._is_quoted = self._separator in (",", ";") or _share(x[0] == '"' for x in lines) > 0.9
        self._sample = list(map(self._split, lines))
        widths = Counter(map(len, self._sample))
        self._width = max(widths, key=widths.__getitem__, default=0)
        self._rows = [row for row in self._sample if len(row) == self._width]

    def _split(self, line: str) -> list[str]:
        if self._is_quoted and self._separator:
            cells = next(delimited.csv_rows([line], self._separator), [])
            if len(cells) > 1:  # Otherwise its quotation mark is the token.
                return cells
        return line.split(self._separator)

    def _cells(self, line: str) -> list[str]:
        if self._width == 1:
            return [line.strip()]
        cells = self._split(line.rstrip("\r\n"))
        if len(cells) != self._width and self._separator not in ("\t", None):
            return line.rsplit(self._separator, self._width - 1)  # The token is the separator.
        return cells

    @property
    def is_recognised(self) -> bool:
        if self._text.file.suffix in SUFFIXES:
            return True
        if len(self._sample) < 3:
            return False
        starts_with_token = _share(is_phrase(row[0]) for row in self._sample) <= 0.35
        has_phrases = _share(any(map(is_phrase, row)) for row in self._sample) > 0.35
        # A line of prose hardly ever starts with a full stop or a comma.
        has_punctuation = _share(row[0] in (".", ",", "。") for row in self._sample) >= 0.015
        if self._separator == "\t":
            return not has_phrases or (starts_with_token and (self._has_markup or has_punctuation))
        if has_phrases or len(self._rows) < 0.8 * len(self._sample):
            return False
        if self._width == 1:
            return has_punctuation or (self._has_markup and "<" not in self._rows[0][0][:1])
        numbers = [row[0] for row in self._rows]
        counts_words = numbers.count("1") > 2 and all(map(str.isdecimal, numbers[1:]))
        return has_punctuation or counts_words or self._has_tag_column()

    def _has_tag_column(self) -> bool:
        """Whether there is a column of tags such as NNS or B-LOC, beside one of ordinary words."""
        columns = list(zip(*self._rows, strict=True))
        shares = [_share(map(_TAG.fullmatch, column)) for column in columns]
        tags = (set(c) for c, share in zip(columns[1:], shares[1:], strict=True) if share >= 0.7)
        return shares[0] < 0.5 and any(len(found) > 1 or found == {"O"} for found in tags)

    def documents(self, file: CorpusFile) -> Iterator[Document]:
        name = file.name
        places, header = self._places(token_choices(file.columns))
        used = {role: header[at] if header else f"column {at + 1}" for role, at in places.items()}
        file.describe(f"a token on each line; {columns_in_words(used)}")
        file.headings = self._rows[0] if self._width > 1 else []
        file.among, file.has_lemmas = "token lines", "lemma" in places

        def rows() -> Iterator[tuple[_Section, dict[str, str], set[str]]]:
            has_started, marks = False, set[str]()
            for number, section, line, above in _lines(self._text):
                marks.update(above)
                row = [html.unescape(c) if self._has_markup else c for c in self._cells(line)]
                row = [cell.strip() for cell in row]
                if row == header or _is_comment(line.strip()):
                    marks.add(line.strip())
                    continue
                has_started = has_started or sum(map(bool, row)) >= min(2, self._width)
                if not has_started:
                    file.notes = [f"Left out of {name}: the lines above its first row of columns."]
                    continue
                if places["text"] >= len(row):
                    raise LayerscopeError(
                        f"{name}, line {number:,} has no column {places['text'] + 1}, which holds "
                        "the token. Correct the line."
                    )
                cells = {role: row[at] for role, at in places.items() if at < len(row)}
                yield section, cells, marks
                marks = set()

        groups = groupby(rows(), lambda row: (row[0], row[1].get("document")))
        for count, ((section, label), own) in enumerate(groups, start=1):
            metadata = section.attributes | ({used["document"]: label} if label else {})
            title = f"{name}, document {count}" if section.number or label else name
            words = self._words(((cells, marks) for _, cells, marks in own), file.lemmas)
            yield Document.of_tokens(title, words, metadata)

    def _words(
        self, rows: Iterator[tuple[dict[str, str], set[str]]], lemmas: bool
    ) -> Iterator[Word]:
        """Give each row's word the spacing and the sentence that the marks above it show."""
        for at, (cells, marks) in enumerate(rows):
            if word := tagged(cells, lemmas):
                before = "" if _GLUE in marks else " " if self._has_glue else None
                if not at:
                    before = ""
                elif marks & _PARAGRAPH_MARKS:
                    before = "\n"
                after_blank = self._blank_ends_sentence and at > 0 and _BLANK in marks
                opens = after_blank or bool(marks & _SENTENCE_MARKS)
                yield Word(word.token, word.tag, word.spelling, before, opens)

    def _places(self, chosen: Choices) -> tuple[dict[str, int], list[str]]:
        """Find each role's column, and the header if the file has one."""
        if not self._rows:
            return {"text": 0}, []
        name, first, columns = self._text.name, self._rows[0], COLUMNS.with_choices(chosen)
        if columns.numbered:
            if not all(0 <= at < self._width for at in columns.numbered.values()):
                raise columns.not_found(name, self._rows)
            has_header = self._width > 1 and COLUMNS.is_header(first) and not self._has_markup
            guessed = self._annotations(columns.numbered["text"])
            unchosen = {role: at for role, at in guessed.items() if role not in chosen}
            return unchosen | columns.numbered, first if has_header else []
        if declared := _DECLARED_COLUMNS.search(self._text.head):
            return columns.locate(declared[1].split(), name), []
        is_header = self._width > 1 and not self._has_markup and columns.is_header(first)
        names_annotation = not _ANNOTATION_HEADINGS.isdisjoint(map(fold, first))
        if is_header and (chosen or names_annotation or not self._annotations(0)):
            return columns.locate(first, name), first
        if chosen.get("text"):
            raise columns.not_found(name, self._rows)
        places = {"text": 0, **self._annotations(0)}
        is_treetagger = self._separator == "\t" and self._width == len(places) == 3
        if is_treetagger:  # A lemma column with more capitals than the words is the word column.
            forms, lemmas = ({row[places[r]] for row in self._rows} for r in ("text", "lemma"))
            is_treetagger = _capitals(lemmas) <= _capitals(forms)
        is_numbered = _share(row[0].isdecimal() for row in self._rows) > 0.5
        if is_numbered or not (self._width == 1 or self._has_markup or is_treetagger):
            raise UnclearColumnsError(
                f"{name} has a token on each line, such as: {' | '.join(first[:12])}. Say which "
                "column holds the word and, if it has them, its tag and its lemma.",
                first,
                "token lines",
                columns={"word": "1", "tag": "2", "lemma": "3"},
            )
        return places, []

    def _annotations(self, word: int) -> dict[str, int]:
        """Find the lemma column, which often repeats the word, and then the tag column."""
        others = [
            at
            for at in range(word + 1, self._width)
            if _share(row[at].isdecimal() or row[at] == "_" for row in self._rows) < 0.5
        ]
        words = [row for row in self._rows if row[word].isalpha()]
        repeating = [
            at
            for at in others
            if _share(_bare(row[at]).casefold() == row[word].casefold() for row in words) >= 0.15
        ]
        # Tags such as TO and IN repeat their words too.
        unlike_tags = [at for at in repeating if _share(_TAG.fullmatch(r[at]) for r in words) < 0.7]
        repeating = unlike_tags or repeating
        if not repeating and not self._has_markup:
            return {}
        tags = [at for at in others if at not in repeating]
        return {role: found[0] for role, found in (("tag", tags), ("lemma", repeating)) if found}


def _capitals(words: set[str]) -> int:
    return sum(word.istitle() for word in words)


def _bare(lemma: str) -> str:
    """Remove the part of speech that Sketch Engine appends to a lemma, as in cat-n."""
    return re.sub(r"(?<=.)-[a-z]$", "", lemma)


def tagged(cells: dict[str, str], lemmas: bool) -> Word | None:
    """A row's token and tag, if it has a token. A word with no known lemma stands for itself."""
    lemma, form = (" ".join(cells.get(role, "").split()) for role in ("lemma", "text"))
    token = lemma if lemmas and lemma not in _NO_LEMMA else form
    return Word(token, cells.get("tag", "").strip(" _"), form or None) if token else None


def asks_for_tokens(chosen: Choices) -> bool:
    return any(chosen.get(role) for role in TOKEN_ROLES)


def token_choices(chosen: Choices) -> Choices:
    same_as = dict.fromkeys(TOKEN_ROLES, "text") | {"pos": "tag"}
    return {same_as.get(role, role): heading for role, heading in chosen.items()}


def has_documents(text: TextFile) -> bool:
    """Whether the file starts with a line such as <doc id="1">, as WikiExtractor's output does."""
    element = _ELEMENT.fullmatch("".join(text.head.splitlines()[:1]).strip())
    return bool(element and element[2] in _DOCUMENT_ELEMENTS and "=" in element[3])


def prose_documents(text: TextFile) -> Iterator[Document]:
    for section, lines in groupby(_lines(text), lambda line: line.section):
        own = "".join(map(_prose, lines))
        yield Document.of(f"{text.name}, document {section.number}", own, section.attributes)


def _prose(line: _Line) -> str:
    """The line without its markup, after the blank lines that are above it."""
    blanks = line.above.count(_BLANK) or int(not _PARAGRAPH_MARKS.isdisjoint(line.above))
    plain = _ELEMENT.sub(lambda found: "" if (found[2] or "").lower() in INLINE else " ", line.text)
    return "\n" * blanks + html.unescape(plain)


def _lines(text: TextFile) -> Iterator[_Line]:
    """Yield the lines that are not markup or blank."""
    section, above = _Section(0, {}), list[str]()
    open_elements: dict[str, dict[str, str]] = {}
    for number, line in enumerate(text.lines(), start=1):
        if line.startswith("-DOCSTART-"):
            section = _Section(section.number + 1, {})
        elif _ELEMENTS.fullmatch(line.strip()):
            for is_end, name, attributes in _ELEMENT.findall(line):
                above += [name.lower()] if name else []
                if name.lower() in _DOCUMENT_ELEMENTS:
                    open_elements[name.lower()] = {} if is_end else _attributes(attributes)
                    merged = {k: v for own in open_elements.values() for k, v in own.items()}
                    section = _Section(section.number + (not is_end), merged)
        elif line.isspace():
            above.append(_BLANK)
        else:
            yield _Line(number, section, line, above)
            above = []


def _attributes(written: str) -> dict[str, str]:
    found: Sequence[Sequence[str]] = _ATTRIBUTE.findall(written)
    return {name: html.unescape("".join(values)) for name, *values in found}
