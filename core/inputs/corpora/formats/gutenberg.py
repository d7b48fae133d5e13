"""Read a Project Gutenberg book without the header and the licence around it."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from ...text.documents import Document

_START = re.compile(
    r"^\s*\*{3}\s?START\sOF\s(THE\s|THIS\s)?(COPYRIGHTED\s)?PROJECT\sGUTENBERG", re.I | re.M
)
_END = re.compile(
    r"\s*(\*{3}\s?END\sOF\s(THE\s|THIS\s)?(COPYRIGHTED\s)?PROJECT\sGUTENBERG"
    r"|End of (the |this )?Project Gutenberg('s|’s| E-?book| E-?text))",
    re.I,
)


def recognises(head: str) -> bool:
    return bool(_START.search(head.replace("\r", "\n")))


def documents(name: str, lines: Iterable[str], notes: list[str]) -> Iterator[Document]:
    """Yield a document for each book, since several are sometimes joined into one file."""

    def numbered() -> Iterator[tuple[int, str]]:
        book, is_inside, may_wrap = 0, False, False
        for line in lines:
            closes_marker = line.rstrip().endswith("***")
            if _START.match(line):
                book, is_inside, may_wrap = book + 1, True, not closes_marker
                continue
            if _END.match(line):
                is_inside = False
            elif is_inside and not (may_wrap and closes_marker):  # A long title wraps.
                yield book, line
            may_wrap = False

    for book, own in groupby(numbered(), lambda pair: pair[0]):
        yield Document.of(
            f"{name}, book {book}" if book > 1 else name, "".join(line for _, line in own)
        )
    notes.append(
        f"{name}: only the text between Project Gutenberg's START and END lines is read, without "
        "its header and licence."
    )
