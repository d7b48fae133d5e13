"""Parse XML an element at a time, without opening any file or address that it names."""

import re
from collections.abc import Iterator
from functools import cache
from html.entities import html5
from itertools import chain
from typing import Any

from ...errors import LayerscopeError
from .decoding import TextFile

Element = Any
"""An element of lxml, which has no public class for them."""
_ROOT = re.compile(r"(?:<\?.*?\?>|<!--.*?-->|\s)*+<(?:!DOCTYPE\s+)?(?:\w+:)?([\w.-]+)", re.S)


def root_of(text: TextFile) -> str:
    """Return the root element's name in lower case, or "" if the file does not start like XML."""
    found = _ROOT.match(text.head)
    return found[1].lower() if found else ""


def name_of(element: Element) -> str:
    """Its name in lower case, without its namespace."""
    return element.tag.rpartition("}")[2].lower()


def attributes_of(element: Element) -> dict[str, str]:
    return {name.rpartition("}")[2].lower(): value for name, value in element.items()}


@cache
def _html_entities() -> str:
    """A DTD that declares HTML's entities, such as &eacute;."""
    own = {"amp;", "lt;", "gt;", "quot;", "apos;"}
    return "".join(
        f'<!ENTITY {name[:-1]} "{"".join(f"&#38;#{ord(c)};" for c in value)}">'
        for name, value in html5.items()
        if name.endswith(";") and name not in own
    )


def _events(text: TextFile) -> Iterator[tuple[str, Element]]:
    from lxml import etree

    class Offline(etree.Resolver):
        """Answers a request for a DTD with HTML's entities, so that lxml opens no file."""

        def resolve(self, url: str, public_id: str, context: Any) -> Any:  # type: ignore[override]
            if has_started or any(parser.read_events()):  # The request is not the DTD's.
                raise LayerscopeError(
                    f"{text.name}: an entity stands for another file, which is never fetched. "
                    "Write its text out."
                )
            return self.resolve_string(_html_entities(), context, base_url=None)

    options: dict[str, Any] = {"remove_comments": True, "remove_pis": True, "load_dtd": True}
    parser = etree.XMLPullParser(
        ("start", "end"), encoding="utf-8", resolve_entities=True, **options
    )
    parser.resolvers.add(Offline())
    blocks, has_started = text.blocks(), False
    try:
        for block in chain([next(blocks, "").lstrip()], blocks):
            parser.feed(block.encode())
            for event in parser.read_events():
                has_started = True
                yield event
        parser.close()
    except etree.XMLSyntaxError as error:
        raise LayerscopeError(
            f"{text.name}: the XML is broken or cut short ({error.msg.strip()}). Fix it, or export "
            "it again."
        ) from None
    yield from parser.read_events()


def elements(text: TextFile, name: str) -> Iterator[Element]:
    """Yield each element of this name that is in no other. Only one is held at a time."""
    depth = 0
    for event, element in _events(text):
        if name_of(element) == name:
            depth += 1 if event == "start" else -1
            if not depth:
                yield element
        if event == "end" and not depth:
            element.clear()
            if (previous := element.getprevious()) is not None:
                element.getparent().remove(previous)
