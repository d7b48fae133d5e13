"""Read the running text of each TEI body, without the editor's notes and rejected readings."""

from collections.abc import Iterator
from itertools import groupby

from ...errors import LayerscopeError
from .. import markup
from ..decoding import TextFile
from ..documents import Document

ROOTS = ("tei", "tei.2", "teicorpus")
_SKIPPED = {"note", "fw", "del", "figdesc", "desc", "rdg", "rdggrp", "wit", "teiheader", "index"}
_HOLDS_READINGS = {"choice", "app", "subst"}
_UNEDITED = {"sic", "orig", "abbr", "am"}
_INLINE = {
    *("add", "anchor", "c", "corr", "damage", "date", "emph", "ex", "expan", "foreign", "g", "hi"),
    *("lem", "m", "name", "num", "orgname", "persname", "placename", "ref", "reg", "rs", "seg"),
    *("supplied", "term", "title", "unclear", *_UNEDITED, *_HOLDS_READINGS, *_SKIPPED),
}


def _parts(text: TextFile) -> Iterator[tuple[int, str]]:
    """Yield each stretch of text with the number of its <body>."""
    inside: list[str] = []
    bodies = skip_depth = 0
    pending, joining = "", False
    for kind, value, attributes in markup.events(text):
        if kind == markup.START:
            rejected = value in _UNEDITED and inside[-1:] == ["choice"]
            if value == "body" and "body" not in inside:
                yield bodies, pending
                bodies, pending = bodies + 1, ""
            inside.append(value)
            if not skip_depth and (value in _SKIPPED or rejected):
                skip_depth = len(inside)
        if "body" in inside and not skip_depth:
            if kind == markup.TEXT and inside[-1] not in _HOLDS_READINGS:
                if value.strip():
                    yield bodies, pending
                    pending, joining = value.lstrip() if joining else value, False
                elif not joining:
                    pending += " "
            elif attributes.get("break") == "no":  # A word that continues on the next line.
                pending, joining = pending.rstrip().rstrip("-¬\u00ad"), True
            elif kind != markup.TEXT and value not in _INLINE and not joining:
                pending += " "
        if kind == markup.END:
            if skip_depth == len(inside):
                skip_depth = 0
            inside.pop()
    if not bodies:
        raise LayerscopeError(f"{text.name} has no <body>. Put its text in one.")
    yield bodies, pending


def documents(text: TextFile) -> Iterator[Document]:
    for number, parts in groupby(_parts(text), lambda pair: pair[0]):
        name = f"{text.name}, text {number}" if number > 1 else text.name
        yield Document.of(name, (part for _, part in parts))
