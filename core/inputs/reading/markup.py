"""Parse XML into a stream of events, without opening any file or address that it names."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from html.entities import html5
from itertools import chain
from typing import Any

from ...errors import LayerscopeError, LimitError
from .decoding import MAX_LINE, TextFile
from .files import too_large

MAX_DEPTH = 200
START, TEXT, END = range(3)
Event = tuple[int, str, dict[str, str]]
"""START, TEXT or END; the element's name, or the text; and the element's attributes.

Names are in lower case, without their namespace.
"""
_ROOT = re.compile(r"(?:<\?.*?\?>|<!--.*?-->|\s)*+<(?:!DOCTYPE\s+)?(?:\w+:)?([\w.-]+)", re.S)


def root_of(text: TextFile) -> str:
    """Return the root element's name in lower case, or "" if the file does not start like XML."""
    found = _ROOT.match(text.head)
    return found[1].lower() if found else ""


def _local(name: str) -> str:
    return name.rpartition("}")[2].lower()


class _Collector:
    """The target of lxml's parser."""

    def __init__(self, name: str) -> None:
        self.name, self.depth = name, 0
        self.events: list[Event] = []
        self._text: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise LimitError(f"{self.name}: elements nest past the limit of {MAX_DEPTH}.")
        self.flush()
        self.events.append((START, _local(tag), {_local(k): v for k, v in attributes.items()}))

    def end(self, tag: str) -> None:
        self.depth -= 1
        self.flush()
        self.events.append((END, _local(tag), {}))

    def data(self, text: str) -> None:
        self._text.append(text)

    def flush(self) -> None:
        if self._text:
            self.events.append((TEXT, "".join(self._text), {}))
            self._text.clear()

    def close(self) -> None:
        """lxml requires this method."""


@cache
def _html_entities() -> str:
    """A DTD that declares HTML's entities, such as &eacute;."""
    own = {"amp;", "lt;", "gt;", "quot;", "apos;"}
    return "".join(
        f'<!ENTITY {name[:-1]} "{"".join(f"&#38;#{ord(c)};" for c in value)}">'
        for name, value in html5.items()
        if name.endswith(";") and name not in own
    )


def _parser(collector: _Collector) -> Any:
    from lxml import etree

    class Offline(etree.Resolver):
        """Answers every request for another file, so that lxml opens none."""

        def resolve(self, url: str, public_id: str, context: Any) -> Any:  # type: ignore[override]
            if collector.depth:
                raise LayerscopeError(
                    f"{collector.name}: an entity stands for another file, which is never "
                    "fetched. Write its text out."
                )
            return self.resolve_string(_html_entities(), context, base_url=None)

    target: Any = collector
    parser = etree.XMLParser(target=target, encoding="utf-8", resolve_entities=True, load_dtd=True)
    parser.resolvers.add(Offline())
    return parser


def events(text: TextFile) -> Iterator[Event]:
    from lxml import etree

    collector, blocks = _Collector(text.name), text.blocks()
    parser = _parser(collector)
    unparsed = size = 0
    for block in chain([next(blocks, "").lstrip()], blocks, [None]):
        try:
            parser.close() if block is None else parser.feed(block.encode())
        except etree.XMLSyntaxError as error:
            raise LayerscopeError(
                f"{text.name}: the XML is broken or cut short ({error.msg.strip()}). Fix it, or "
                "export it again."
            ) from None
        for entry in parser.feed_error_log.filter_types(etree.ErrorTypes.WAR_UNDECLARED_ENTITY):
            raise LayerscopeError(
                f"{text.name}, line {entry.line:,}: {entry.message}. Write its text out."
            )
        collector.flush()
        found, collector.events = collector.events, []
        unparsed = 0 if found else unparsed + len(block or "")
        if unparsed > MAX_LINE:
            raise LimitError(f"{text.name}: a tag is past the limit of {MAX_LINE:,} characters.")
        size += sum(len(value) + sum(map(len, more.values())) for _, value, more in found)
        if size > 2 * text.file.limit:  # An element's name counts at both of its ends.
            raise too_large(text.name, text.file.limit)
        yield from found
