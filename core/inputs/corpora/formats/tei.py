"""Read the running text of each TEI body, without the editor's notes and rejected readings."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ....errors import LayerscopeError
from ...reading import markup
from ...reading.markup import Element, name_of
from ...text.documents import Document
from ...text.tokens import needs_space
from .corpus_file import CorpusFile

ROOTS = ("tei", "tei.2", "teicorpus")
_SKIPPED = {"note", "fw", "del", "figdesc", "desc", "wit", "witdetail", "teiheader", "index"}
_UNSPOKEN = {"speaker", "stage", "castlist", "head"}
_UNEDITED = {"sic", "orig", "abbr", "am"}
_LINE_BREAKS = {"lb", "pb", "cb"}
_INLINE = {
    *("add", "anchor", "c", "corr", "damage", "date", "emph", "ex", "expan", "foreign", "g", "hi"),
    *("lem", "m", "name", "num", "orgname", "persname", "placename", "rdg", "ref", "reg", "rs"),
    *("seg", "subst", "supplied", "term", "title", "unclear", *_UNEDITED),
}
_LINE_ENDS = {
    **dict.fromkeys(("l", "speaker", "item", "row", *_LINE_BREAKS), 1),
    **dict.fromkeys(("p", "sp", "head", "ab", "lg", "div"), 2),
}
_TOKENS = ("w", "pc")
_SPACES = re.compile(r"[ \t\r\n]+")
_SPACED_TOKENS = re.compile(r"</(?:w|pc)> <(?:w|pc)[ >]|> </c>")
_HYPHENS = "-¬\u00ad\u2010\u2e17"
_START, _TEXT, _END = range(3)
_Event = tuple[int, str, Mapping[str, str]]
"""One of those three; an element's name, or the text; and the element's attributes."""


def documents(file: CorpusFile) -> Iterator[Document]:
    tokens_are_spaced, number = bool(_SPACED_TOKENS.search(file.text.head)), 0
    for number, body in enumerate(markup.elements(file.text, "body"), start=1):
        opening, *sentences = _sentences(_events(body, file), tokens_are_spaced)
        name = f"{file.name}, text {number}" if number > 1 else file.name
        yield Document.of_sentences(name, opening, sentences)
    if not number:
        raise LayerscopeError(f"{file.name} has no <body>. Put its text in one.")


def _readings(element: Element) -> Iterator[Element]:
    """Yield the children of a <choice> or an <app>, including those in a <rdgGrp>."""
    for child in element:
        if name_of(child) == "rdggrp":
            yield from _readings(child)
        elif name_of(child) not in _SKIPPED:
            yield child


def _best_reading(element: Element) -> list[Element]:
    """The editor's reading (the lemma, or the corrected form), or else the first, or none."""
    readings = list(_readings(element))
    if name_of(element) == "choice":
        preferred = [one for one in readings if name_of(one) not in _UNEDITED]
    else:
        preferred = [one for one in readings if name_of(one) == "lem"]
        if element.get("from") or element.get("loc"):
            readings = []  # Its variants are of words that stand elsewhere in the text.
    return (preferred or readings)[:1]


def _events(element: Element, file: CorpusFile) -> Iterator[_Event]:
    """Walk an element's running text, with only one of each set of readings."""
    if (name := name_of(element)) in ("choice", "app"):
        for reading in _best_reading(element):
            yield from _events(reading, file)
    elif name not in _SKIPPED:
        yield _START, name, element.attrib
        if file.spoken_only and name in _UNSPOKEN:  # Empty, it still parts two words.
            file.unspoken.add(name)
        else:
            yield _TEXT, element.text or "", {}
            for child in element:
                yield from _events(child, file)
                yield _TEXT, child.tail or "", {}
        yield _END, name, {}


@dataclass
class _Gap:
    """What has come between two stretches of text.

    It `is_edge` if an element that is not inline starts or ends in it, and `is_joined` if a token
    says that no space is there.
    """

    line_ends: int = 0
    has_space: bool = False
    is_edge: bool = False
    is_token_edge: bool = False
    is_joined: bool = False

    def shown(self, before: str, after: str, tokens_are_spaced: bool) -> str:
        """Space around a token may be the XML's indentation, so there punctuation decides."""
        if self.line_ends or self.is_joined:
            return "\n" * self.line_ends
        if not self.is_token_edge:
            return " " if self.has_space or (self.is_edge and needs_space(before, after)) else ""
        parts_words = before[-1:].isalnum() and after[0].isalnum()
        may_have_space = self.has_space or parts_words or not tokens_are_spaced
        return " " if may_have_space and needs_space(before, after) else ""


def _sentences(events: Iterator[_Event], tokens_are_spaced: bool) -> list[str]:
    """A body's text, cut at both ends of each <s>: a heading between two is a sentence too."""
    inside: list[str] = []
    sentences: list[list[str]] = [[""]]
    last, gap = "", _Gap()
    is_joining = after_weak_hyphen = starts_word = joins_next = False
    for kind, value, attributes in events:
        parts = sentences[-1]
        if kind == _START:
            inside.append(value)
        if kind == _TEXT:
            if value.strip():
                words = (shown := _SPACES.sub(" ", value)).strip(" ")
                gap.has_space |= shown[0] == " "
                space = gap.shown(last, words, tokens_are_spaced) if last and not is_joining else ""
                parts.append(space + words)
                last, gap = words, _Gap(has_space=shown[-1] == " ")
                after_weak_hyphen = after_weak_hyphen and inside[-1] == "pc"
                is_joining = starts_word = False
            elif value and inside[-1] != "subst":
                gap.has_space = True
        elif kind == _START and _continues_word(value, attributes, inside, after_weak_hyphen):
            if not starts_word:  # A break at either end of a <w> joins nothing.
                parts[-1], is_joining = parts[-1].rstrip(_HYPHENS).rstrip(), True
        elif value not in _INLINE:
            if kind == _START and value == "pc":
                after_weak_hyphen = attributes.get("force") == "weak"
            if value == "w":
                starts_word = kind == _START
                is_joining = is_joining and starts_word
            if value in _TOKENS:
                join, gap.is_token_edge = attributes.get("join"), True
                gap.is_joined |= join in ("left", "both") or (kind == _END and joins_next)
                joins_next = join in ("right", "both")
            if value == "s" and not is_joining:
                sentences.append([""])
                gap.has_space = True
            gap.is_edge, gap.line_ends = True, max(gap.line_ends, _LINE_ENDS.get(value, 0))
        if kind == _END:
            inside.pop()
    return ["".join(parts) for parts in sentences]


def _continues_word(
    name: str, attributes: Mapping[str, str], inside: Sequence[str], after_weak_hyphen: bool
) -> bool:
    """Whether an element is a line or page break in the middle of a word."""
    if "break" in attributes:
        return attributes["break"] == "no"
    return name in _LINE_BREAKS and ("w" in inside or after_weak_hyphen)
