"""Read IRaMuTeQ and Alceste files, in which a header line starts each document."""

import re
from collections.abc import Iterator
from itertools import groupby

from ...reading.decoding import TextFile
from ...text.documents import Document

_VARIABLE = re.compile(r"\*([^\s*]+)")
_HEADER = re.compile(r"\*{4}|\d{4,}\s+\*[^\s*]+(?:[\s*]|$)")
_BANNER = re.compile(r"\*+[^\s*][^*]*\*+")  # *****Title*****
_THEME = re.compile(r"-\*\w")


def recognises(text: TextFile) -> bool:
    """Look for a header with a variable. A bare **** may divide scenes, so it counts only first."""
    lines = [line.strip() for line in re.split(r"[\r\n]+", text.head, maxsplit=10)[:10]]
    headers = (line for line in lines if _HEADER.match(line) and not _BANNER.fullmatch(line))
    return lines[0] == "****" or any(_VARIABLE.search(line, 4) for line in headers)


def _variables(header: str) -> dict[str, str]:
    """*year_1848 gives year = 1848, and a bare *draft gives draft = yes."""
    parts = (variable.partition("_") for variable in _VARIABLE.findall(header, 3))
    return {name: value or "yes" for name, _, value in parts}


def documents(text: TextFile, notes: list[str]) -> Iterator[Document]:
    def numbered() -> Iterator[tuple[tuple[int, str], str]]:
        number, header = 0, ""
        for line in text.lines():
            if _HEADER.match(line.strip()):
                number, header = number + 1, line.strip()
            elif (number or line.strip()) and not _THEME.match(line.lstrip()):
                yield (number, header), line

    for (number, header), lines in groupby(numbered(), lambda pair: pair[0]):
        if number:
            own = "".join(line for _, line in lines)
            yield Document.of(f"{text.name}, text {number}", own, _variables(header), True)
        else:
            notes.append(f"Left out of {text.name}: the text above its first header line.")
