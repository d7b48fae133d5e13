"""Read the running text of each TEI body, without the editor's notes and rejected readings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from ....errors import LayerscopeError
from ...reading import markup
from ...reading.decoding import TextFile
from ...reading.markup import END, START, TEXT, Event
from ...text.documents import Document
from ...text.tokens import needs_space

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
_HELD_BACK = 1000


def documents(text: TextFile, unspoken: set[str] | None) -> Iterator[Document]:
    """With `unspoken`, leave out what a play's actors do not say, and add its elements' names."""
    events = _edited(markup.events(text))
    if unspoken is not None:
        events = _spoken(events, unspoken)
    for number, parts in groupby(_parts(text, events), lambda part: part[0]):
        name = f"{text.name}, text {number}" if number > 1 else text.name
        yield Document.of_sentences(name, (part[1:] for part in parts))


def _element(first: Event, events: Iterator[Event]) -> list[Event]:
    """Take the rest of the element that `first` starts."""
    found, depth = [first], 1
    while depth:
        found.append(event := next(events))
        depth += (event[0] == START) - (event[0] == END)
    return found


def _readings(element: Sequence[Event]) -> Iterator[list[Event]]:
    """Yield the children of a <choice> or an <app>, including those in a <rdgGrp>."""
    inner = iter(element[1:-1])
    for event in inner:
        if event[0] == START:
            child = _element(event, inner)
            if event[1] == "rdggrp":
                yield from _readings(child)
            elif event[1] not in _SKIPPED:
                yield child


def _best_reading(element: Sequence[Event]) -> list[Event]:
    """Choose the editor's reading (the lemma, or the corrected form), or else the first."""
    _, name, attributes = element[0]
    readings = list(_readings(element))
    if name == "choice":
        preferred = [one for one in readings if one[0][1] not in _UNEDITED]
    else:
        preferred = [one for one in readings if one[0][1] == "lem"]
        if "from" in attributes or "loc" in attributes:
            readings = []  # Its variants are of words that stand elsewhere in the text.
    return (preferred or readings or [[]])[0]


def _edited(events: Iterator[Event]) -> Iterator[Event]:
    """Drop the elements that are not running text, and all but one of each set of readings."""
    for event in events:
        kind, name, _ = event
        if kind == START and name in ("choice", "app"):
            yield from _edited(iter(_best_reading(_element(event, events))))
        elif kind == START and name in _SKIPPED:
            _element(event, events)
        else:
            yield event


def _spoken(events: Iterator[Event], left_out: set[str]) -> Iterator[Event]:
    for event in events:
        if event[0] == START and event[1] in _UNSPOKEN:
            left_out.add(event[1])
            yield from (event, _element(event, events)[-1])  # Empty, it still parts two words.
        else:
            yield event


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


def _parts(text: TextFile, events: Iterator[Event]) -> Iterator[tuple[int, int, str]]:
    """Yield each stretch of text with the numbers of its <body> and of its sentence.

    Both ends of an <s> start a sentence, so that a heading between two is one by itself.
    """
    inside: list[str] = []
    bodies, sentence, pending, last, gap = 0, 0, "", "", _Gap()
    is_joining = after_weak_hyphen = starts_word = joins_next = False
    tokens_are_spaced = bool(_SPACED_TOKENS.search(text.head))
    for kind, value, attributes in events:
        if kind == START:
            if value == "body" and "body" not in inside:
                yield bodies, sentence, pending
                bodies, sentence, pending, last = bodies + 1, 0, "", ""
            inside.append(value)
        if "body" not in inside:
            pass
        elif kind == TEXT:
            if value.strip():
                words = (shown := _SPACES.sub(" ", value)).strip(" ")
                gap.has_space |= shown[0] == " "
                if last and not is_joining:
                    pending += gap.shown(last, words, tokens_are_spaced)
                pending += words
                last, gap = words, _Gap(has_space=shown[-1] == " ")
                after_weak_hyphen = after_weak_hyphen and inside[-1] == "pc"
                is_joining = starts_word = False
            elif inside[-1] != "subst":
                gap.has_space = True
        elif kind == START and _continues_word(value, attributes, inside, after_weak_hyphen):
            if not starts_word:  # A break at either end of a <w> joins nothing.
                pending, is_joining = pending.rstrip(_HYPHENS).rstrip(), True
        elif value not in _INLINE:
            if kind == START and value == "pc":
                after_weak_hyphen = attributes.get("force") == "weak"
            if value == "w":
                starts_word = kind == START
                is_joining = is_joining and starts_word
            if value in _TOKENS:
                join, gap.is_token_edge = attributes.get("join"), True
                gap.is_joined |= join in ("left", "both") or (kind == END and joins_next)
                joins_next = join in ("right", "both")
            if value == "s" and not is_joining:
                yield bodies, sentence, pending
                sentence, pending, gap.has_space = sentence + 1, "", True
            gap.is_edge, gap.line_ends = True, max(gap.line_ends, _LINE_ENDS.get(value, 0))
        if kind == END:
            inside.pop()
        if len(pending) > 2 * _HELD_BACK:  # The end is held back, in case its word continues.
            yield bodies, sentence, pending[:-_HELD_BACK]
            pending = pending[-_HELD_BACK:]
    if not bodies:
        raise LayerscopeError(f"{text.name} has no <body>. Put its text in one.")
    yield bodies, sentence, pending


def _continues_word(
    name: str, attributes: dict[str, str], inside: Sequence[str], after_weak_hyphen: bool
) -> bool:
    """Whether an element is a line or page break in the middle of a word."""
    if "break" in attributes:
        return attributes["break"] == "no"
    return name in _LINE_BREAKS and ("w" in inside or after_weak_hyphen)
