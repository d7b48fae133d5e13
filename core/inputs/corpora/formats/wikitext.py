"""Read WikiText, which is published as tokens, as the articles that it was made from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ...text.documents import Document
from ...text.restoring import detokenise, is_tokenised

_HEADING = re.compile(r"((?:= ){1,6})([^=].*?)(?: =){1,6}")
_JOINT = re.compile(r" @[-,.]@ ")
_UNKNOWN = re.compile(r"(?:@[-,.]@ )?<unk>(?: @[-,.]@| 's(?!\S))?")


def recognises(lines: Sequence[str]) -> bool:
    lines = [" ".join(line.split()) for line in lines if line.strip()]
    is_marked = any(_JOINT.search(x) or "<unk>" in x or _HEADING.fullmatch(x) for x in lines)
    return is_marked and is_tokenised(lines)


def documents(name: str, lines: Iterable[str], notes: list[str]) -> Iterator[Document]:
    """A heading of the first level, = Title =, starts a document."""

    def numbered() -> Iterator[tuple[int, str]]:
        article = 0
        for line in (" ".join(line.split()) for line in lines):
            heading = _HEADING.fullmatch(line)
            # A formula or a table's legend may look like a title, but it has a semicolon.
            article += bool(heading and heading[1] == "= " and ";" not in line)
            known = _UNKNOWN.sub("", heading[2] if heading else line)
            yield article, detokenise(" ".join(known.split())) + "\n"

    for article, own in groupby(numbered(), lambda pair: pair[0]):
        title = f"{name}, article {article}" if article else name
        yield Document.of(title, "".join(line for _, line in own))
    notes.append(
        f"{name} is tokenised as WikiText is. Its spacing is restored as far as possible, without "
        "<unk>, the @ of @-@ and the = around headings."
    )
