"""A document of a corpus, tokenised in chunks. No context window spans two documents."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count, islice
from typing import NamedTuple

import regex

from ..errors import LimitError
from .tokens import normalise, tokenise

MAX_UNBROKEN = 1_000_000
_CHUNK_SIZE, _CHUNK_TOKENS = 2**18, 50_000
_LAST_BREAK = regex.compile(r"(?r)[\s。、]")


class Word(NamedTuple):
    """A token of an annotated corpus. `spelling` is what the text has, if that is not the token.

    The first part of a contraction is spelt as the whole of it, and the other parts as "".
    """

    token: str
    tag: str = ""
    spelling: str | None = None


class Spellings:
    """How a document writes each of its tokens: `written` has an index into `forms` for each."""

    def __init__(self) -> None:
        self.forms: dict[str, int] = defaultdict(count().__next__)
        self.written = array("i")
        self.any_differs = False

    def extend(self, words: Iterable[Word]) -> None:
        for token, _, spelling in words:
            self.any_differs |= spelling not in (None, token)
            self.written.append(self.forms[token if spelling is None else spelling])


@dataclass(frozen=True)
class Document:
    """A named stream of tokens, which must be consumed before the next document is read.

    After that, `metadata` and any `spellings` are complete, and `tags` counts each (token, part of
    speech) pair.
    """

    name: str
    chunks: Iterable[list[str]]
    metadata: dict[str, str] = field(default_factory=dict)
    tags: Counter[tuple[str, str]] = field(default_factory=Counter)
    spellings: Spellings | None = None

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
    def of_tokens(cls, name: str, words: Iterator[Word], metadata: dict[str, str]) -> "Document":
        """Make a document from annotated words, keeping their tokenisation."""
        tags: Counter[tuple[str, str]] = Counter()
        spellings = Spellings()

        def chunks() -> Iterator[list[str]]:
            while raw := list(islice(words, _CHUNK_TOKENS)):
                chunk = [
                    Word(_normal(token), tag, spelling and _normal(spelling))
                    for token, tag, spelling in raw
                ]
                tags.update((word.token, word.tag) for word in chunk if word.tag)
                spellings.extend(chunk)
                yield [word.token for word in chunk]

        return cls(name, chunks(), metadata, tags, spellings)


@lru_cache(maxsize=2**16)
def _normal(token: str) -> str:
    return normalise(token) or token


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
