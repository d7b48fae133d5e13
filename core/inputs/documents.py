"""A document of a corpus, tokenised in chunks. No context window spans two documents."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import regex

from ..errors import LimitError
from .tokens import tokenise

MAX_UNBROKEN = 1_000_000
_CHUNK_SIZE = 2**18
_LAST_BREAK = regex.compile(r"(?r)[\s。、]")


@dataclass(frozen=True)
class Document:
    """A named stream of tokens, which must be consumed before the next document is read.

    Once `chunks` is consumed, `tags` counts each (token, part of speech) pair.
    """

    name: str
    chunks: Iterable[list[str]]
    tags: Counter[tuple[str, str]] = field(default_factory=Counter)

    @classmethod
    def of(cls, name: str, text: str | Iterable[str], compounds: bool = False) -> "Document":
        chunks = _split_at_spaces([text] if isinstance(text, str) else text, name)
        return cls(name, (tokenise(chunk, compounds) for chunk in chunks))


def _split_at_spaces(parts: Iterable[str], name: str) -> Iterator[str]:
    """Cut the text into chunks at spaces, so that a huge one is never one list of tokens."""
    pending = ""
    for part in parts:
        for start in range(0, len(part), _CHUNK_SIZE):
            pending += part[start : start + _CHUNK_SIZE]
            if len(pending) >= _CHUNK_SIZE and (gap := _LAST_BREAK.search(pending)):
                yield pending[: gap.end()]
                pending = pending[gap.end() :]
            if len(pending) > MAX_UNBROKEN:
                raise LimitError(
                    f"{name} is past the limit of {MAX_UNBROKEN:,} characters without a space or "
                    "a line end. Check that it is running text."
                )
    yield pending
