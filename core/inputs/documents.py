"""A document of a corpus, tokenised in chunks. No context window spans two documents."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

import regex

from ..errors import LimitError
from .tokens import normalise, tokenise

MAX_UNBROKEN = 1_000_000
_CHUNK_SIZE, _CHUNK_TOKENS = 2**18, 50_000
_LAST_BREAK = regex.compile(r"(?r)[\s。、]")


@dataclass(frozen=True)
class Document:
    """A named stream of tokens, which must be consumed before the next document is read.

    After that, `metadata` is complete, and `tags` counts each (token, part of speech) pair.
    """

    name: str
    chunks: Iterable[list[str]]
    metadata: dict[str, str] = field(default_factory=dict)
    tags: Counter[tuple[str, str]] = field(default_factory=Counter)

    @classmethod
    def of(
        cls,
        name: str,
        text: str | Iterable[str],
        metadata: dict[str, str] | None = None,
        compounds: bool = False,
    ) -> "Document":
        """Make a document from running text."""
        chunks = _split_at_spaces([text] if isinstance(text, str) else text, name)
        return cls(name, (tokenise(chunk, compounds) for chunk in chunks), metadata or {})

    @classmethod
    def of_tokens(
        cls, name: str, tagged: Iterator[tuple[str, str]], metadata: dict[str, str]
    ) -> "Document":
        """Make a document from (token, tag) pairs, keeping their tokenisation."""
        tags: Counter[tuple[str, str]] = Counter()

        def chunks() -> Iterator[list[str]]:
            while raw := list(islice(tagged, _CHUNK_TOKENS)):
                chunk = [(normalise(token) or token, tag) for token, tag in raw]
                tags.update(pair for pair in chunk if pair[1])
                yield [token for token, _ in chunk]

        return cls(name, chunks(), metadata, tags)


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
