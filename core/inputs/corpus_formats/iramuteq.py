"""Read IRaMuTeQ and Alceste files, in which a header line starts each document."""

import re
from collections.abc import Iterator
from itertools import groupby

from ..decoding import TextFile
from ..documents import Document

_VARIABLE = r"[ \t]*\*[^\s*]+(?:[ \t]|$)"
_HEADER = re.compile(rf"[ \t]*(?:\*{{4}}(?:{_VARIABLE}|[ \t]*$)|\d{{4,}}[ \t]{_VARIABLE})")
_THEME = re.compile(r"[ \t]*-\*\w")


def recognises(text: TextFile) -> bool:
    """Look for a header. A bare **** also divides a novel's scenes, so it counts only on line 1."""
    first, *others = re.split(r"[\r\n]+", text.head, maxsplit=10)[:10]
    named = (line for line in others if line.strip("* \t"))
    return any(map(_HEADER.match, [first, *named]))


def documents(text: TextFile, notes: list[str]) -> Iterator[Document]:
    def numbered() -> Iterator[tuple[int, str]]:
        number = 0
        for line in text.lines():
            if _HEADER.match(line.rstrip()):
                number += 1
            elif line.strip() and not _THEME.match(line):
                yield number, line

    for number, lines in groupby(numbered(), lambda pair: pair[0]):
        if number:
            own = (line for _, line in lines)
            yield Document.of(f"{text.name}, text {number}", own, compounds=True)
        else:
            notes.append(f"Left out of {text.name}: the text above its first header line.")
