"""A document of a corpus: its text, and the places of its tokens."""

import io
import re
import sys
import unicodedata
from array import array
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from ...errors import LimitError
from .tokens import located, needs_space, normalise

MAX_UNBROKEN = 1_000_000
_UNBROKEN = re.compile(rf"(?<![^\s。、])[^\s。、]{{{MAX_UNBROKEN + 1}}}")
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


@dataclass(slots=True)
class Document:
    """`places` has the start and the end of each token in `text`, one after another.

    `sentences` numbers the tokens that open a sentence, if the format says, and `turns` those that
    open a turn of a conversation, each with its role. `tags` counts each token's parts of speech.
    """

    name: str
    metadata: Mapping[str, str]
    text: str = ""
    tokens: list[str] = field(default_factory=list)
    places: "array[int]" = field(default_factory=lambda: array("i"))
    sentences: Sequence[int] = ()
    turns: Sequence[tuple[int, str]] = ()
    tags: Counter[tuple[str, str]] | None = None

    @classmethod
    def of(
        cls,
        name: str,
        text: str,
        metadata: Mapping[str, str] | None = None,
        compounds: bool = False,
    ) -> "Document":
        """Make a document from running text. With `compounds`, "_" joins words."""
        document = cls(name, metadata or {})
        document._tokenise([text], compounds)
        return document

    @classmethod
    def of_sentences(cls, name: str, opening: str, sentences: Sequence[str]) -> "Document":
        """Make a document from the sentences that its format marks, and the text before them."""
        document = cls(name, {})
        firsts = document._tokenise([opening, *sentences])
        document.sentences = [first for part, first in firsts.items() if part]
        return document

    @classmethod
    def of_turns(cls, name: str, turns: Iterable[Turn], metadata: Mapping[str, str]) -> "Document":
        """Make a document from a conversation. Its text has a blank line between turns."""
        document, said = cls(name, metadata), [turn for turn in turns if turn.content.strip()]
        firsts = document._tokenise([f"{turn.content.strip()}\n\n" for turn in said])
        document.turns = [(first, said[part].role) for part, first in firsts.items()]
        return document

    @classmethod
    def of_tokens(cls, name: str, words: Iterable[Word], metadata: Mapping[str, str]) -> "Document":
        """Make a document from annotated words, keeping their tokenisation."""
        tokens, places, sentences = list[str](), array("i"), []
        tags: Counter[tuple[str, str]] = Counter()
        text, previous, start, end = io.StringIO(newline=""), "", 0, 0
        for word in words:
            if spelling := as_saved(word.token if word.spelling is None else word.spelling):
                is_spaced = word.before is None and needs_space(previous, spelling)
                start = end + text.write(" " if is_spaced else word.before or "")
                end, previous = start + text.write(spelling), spelling
            if word.opens_sentence:
                sentences.append(len(tokens))
            tokens.append(_normal(word.token))
            places.extend((start, end))
            if word.tag:
                tags[tokens[-1], word.tag] += 1
        return cls(name, metadata, text.getvalue(), tokens, places, sentences, tags=tags)

    def _tokenise(self, parts: Sequence[str], compounds: bool = False) -> dict[int, int]:
        """Make these parts the text. Return the first token of each part that has any."""
        parts, firsts, length = list(map(as_saved, parts)), {}, 0
        for number, part in enumerate(parts):
            if len(part) > MAX_UNBROKEN and _UNBROKEN.search(part):
                raise LimitError(
                    f"{self.name} is past the limit of {MAX_UNBROKEN:,} characters without a space "
                    "or a line end. Check that it is running text."
                )
            first = len(self.tokens)
            for token, start, end in located(part, compounds):
                self.tokens.append(token)
                self.places.extend((length + start, length + end))
            if len(self.tokens) > first:
                firsts[number] = first
            length += len(part)
        self.text = "".join(parts)
        return firsts


def as_saved(text: str) -> str:
    """Undo only what saving a file can change: its line ends, and how its accents are composed."""
    return _LINE_END.sub("\n", unicodedata.normalize("NFC", text))


@lru_cache(maxsize=2**16)
def _normal(token: str) -> str:
    return sys.intern(normalise(token) or token)
