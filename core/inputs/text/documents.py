"""A document of a corpus, read in chunks of text with the places of their tokens."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, islice
from typing import NamedTuple

import regex

from ...errors import LimitError
from .tokens import located, needs_space, normalise

MAX_UNBROKEN = 1_000_000
_CHUNK_SIZE, _CHUNK_TOKENS = 2**18, 50_000
_LAST_BREAK = regex.compile(r"(?r)[^\S\r]|[。、]")
_LINE_END = re.compile(r"\r\n?")


class Word(NamedTuple):
    """A token of an annotated corpus. `spelling` is what the text has, if that is not the token.

    The first part of a contraction is spelt as the whole of it, and the other parts as "". `before`
    is the space before it. If the format does not record that, punctuation decides.
    """

    token: str
    tag: str = ""
    spelling: str | None = None
    before: str | None = None
    opens_sentence: bool = False


class Turn(NamedTuple):
    """One message of a conversation. Chat templates know the roles system, user and assistant."""

    role: str
    content: str


class Chunk(NamedTuple):
    """Some text, and each of its tokens with its start and end there.

    `sentences` numbers the tokens that open a sentence, if the format says. A chunk with a `role`
    is one turn of a conversation.
    """

    text: str
    tokens: Sequence[tuple[str, int, int]] = ()
    sentences: Sequence[int] = ()
    role: str = ""


@dataclass(frozen=True)
class Document:
    """A named stream of chunks, which must be consumed before the next document is read.

    After that, `metadata` is complete, and `tags` counts each (token, part of speech) pair.
    """

    name: str
    chunks: Iterable[Chunk]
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
        parts = _split_at_spaces([text] if isinstance(text, str) else text, name)
        return cls(name, (_chunk(part, compounds) for part in parts), metadata or {})

    @classmethod
    def of_sentences(cls, name: str, parts: Iterable[tuple[int, str]]) -> "Document":
        """Make a document from parts of running text, each with the number of its sentence.

        Text before the first sentence that the format marks has the number 0.
        """

        def chunks() -> Iterator[Chunk]:
            for number, own in groupby(parts, lambda pair: pair[0]):
                is_opening = number > 0
                for chunk in map(_chunk, _split_at_spaces((text for _, text in own), name)):
                    yield chunk._replace(sentences=[0]) if is_opening and chunk.tokens else chunk
                    is_opening = is_opening and not chunk.tokens

        return cls(name, chunks())

    @classmethod
    def of_turns(cls, name: str, turns: Iterable[Turn], metadata: dict[str, str]) -> "Document":
        """Make a document from a conversation. Its text has a blank line between turns."""
        said = (_chunk(content.strip())._replace(role=role) for role, content in turns)
        chunks = (chunk for turn in said if turn.tokens for chunk in (turn, Chunk("\n\n")))
        return cls(name, chunks, metadata)

    @classmethod
    def of_tokens(cls, name: str, words: Iterator[Word], metadata: dict[str, str]) -> "Document":
        """Make a document from annotated words, keeping their tokenisation."""
        tags: Counter[tuple[str, str]] = Counter()

        def chunks() -> Iterator[Chunk]:
            previous = ""
            while own := list(islice(words, _CHUNK_TOKENS)):
                parts, tokens, start, end = [], [], 0, 0
                for word in own:
                    token = _normal(word.token)
                    if spelling := as_saved(word.token if word.spelling is None else word.spelling):
                        guessed = word.before is None and needs_space(previous, spelling)
                        parts += [gap := word.before or " " * guessed, previous := spelling]
                        start, end = end + len(gap), end + len(gap) + len(spelling)
                    tokens.append((token, start, end))
                    if word.tag:
                        tags[token, word.tag] += 1
                openings = [at for at, word in enumerate(own) if word.opens_sentence]
                yield Chunk("".join(parts), tokens, openings)

        return cls(name, chunks(), metadata, tags)


def as_saved(text: str) -> str:
    """Undo only what saving a file can change: its line ends, and how its accents are composed."""
    return _LINE_END.sub("\n", unicodedata.normalize("NFC", text))


def _chunk(text: str, compounds: bool = False) -> Chunk:
    return Chunk(text := as_saved(text), located(text, compounds))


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
