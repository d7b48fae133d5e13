"""Parse XML into a stream of events, without fetching anything or expanding nested entities."""

import re
from collections.abc import Iterator
from html.entities import html5
from itertools import chain
from typing import NoReturn
from xml.parsers import expat

from ..errors import LayerscopeError, LimitError
from .decoding import MAX_LINE, TextFile
from .files import too_large

MAX_DEPTH, MAX_ENTITY = 200, 200
START, TEXT, END = range(3)
Event = tuple[int, str, dict[str, str]]
"""START, TEXT or END; the element's name in lower case, or the text; and the attributes."""
_REFERENCE = re.compile(r"[&%](?!(?:amp|lt|gt|quot|apos);)[^\s#;&%]+;")
_ROOT = re.compile(r"(?:<\?.*?\?>|<!--.*?-->|\s)*+<(?:!DOCTYPE\s+)?(?:\w+:)?([\w.-]+)", re.S)


def root_of(text: TextFile) -> str:
    """Return the root element's name in lower case, or "" if the file does not start like XML."""
    found = _ROOT.match(text.head)
    return found[1].lower() if found else ""


class _Parser:
    def __init__(self, name: str) -> None:
        self.name, self.depth = name, 0
        self.events: list[Event] = []
        self.expat = expat.ParserCreate("utf-8")
        self.expat.buffer_text = True
        self.expat.StartElementHandler, self.expat.EndElementHandler = self._start, self._end
        self.expat.CharacterDataHandler = lambda text: self.events.append((TEXT, text, {}))
        self.expat.EntityDeclHandler = self._declared
        self.expat.ExternalEntityRefHandler = self._external
        self.expat.SkippedEntityHandler = self._undeclared

    def refuse(self, cause: str, kind: type[LayerscopeError] = LayerscopeError) -> NoReturn:
        raise kind(f"{self.name}, line {self.expat.CurrentLineNumber:,}: {cause}") from None

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.refuse(f"elements nest past the limit of {MAX_DEPTH}. Close them.", LimitError)
        self.events.append((START, name.rpartition(":")[2].lower(), attributes))

    def _end(self, name: str) -> None:
        self.depth -= 1
        self.events.append((END, name.rpartition(":")[2].lower(), {}))

    def _declared(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value and not is_parameter and (len(value) > MAX_ENTITY or _REFERENCE.search(value)):
            self.refuse(
                f'the entity "{name}" holds other entities, or is past the limit of {MAX_ENTITY} '
                "characters. Save the file with its entities written out.",
                LimitError,
            )

    def _external(self, name: str | None, *_: object) -> NoReturn:
        self.refuse("an entity stands for another file, which is never fetched. Write it out.")

    def _undeclared(self, name: str, is_parameter: bool) -> None:
        """Resolve an entity from a DTD that is not fetched, if HTML has one of the same name."""
        if not is_parameter:
            if f"{name};" not in html5:
                self.refuse(f'the entity "{name}" is not declared in the file. Write it out.')
            self.events.append((TEXT, html5[f"{name};"], {}))


def events(text: TextFile) -> Iterator[Event]:
    parser, blocks = _Parser(text.name), text.blocks()
    unparsed = size = 0
    for block in chain([next(blocks, "").lstrip()], blocks, [""]):
        try:
            parser.expat.Parse(block.encode(), not block)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            parser.refuse(f"the XML is broken or cut short ({cause}). Fix it, or export it again.")
        if (unparsed := 0 if parser.events else unparsed + len(block)) > MAX_LINE:
            parser.refuse(f"a tag is past the limit of {MAX_LINE:,} characters.", LimitError)
        size += sum(len(value) + sum(map(len, more.values())) for _, value, more in parser.events)
        if size > 2 * text.file.limit:  # An element's name counts at both of its ends.
            raise too_large(text.name, text.file.limit)
        yield from parser.events
        parser.events.clear()
