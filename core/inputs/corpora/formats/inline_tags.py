"""Read running text whose words carry their tags, as in the Brown corpus: The/at cat/nn ./."""

import re
from collections.abc import Iterator

from ...reading.decoding import TextFile
from ...text.documents import Document, Word

_TAGGED = re.compile(r"(.+)[/_]([^/_]{1,16})")
_SAMPLE_TOKENS = 500


def recognises(text: TextFile) -> bool:
    """Whether lines hold several words, and nearly all of them end in one of a few tags."""
    lines = [line.split() for line in text.head.splitlines() if line.strip()]
    tokens = [token for line in lines for token in line][:_SAMPLE_TOKENS]
    tags = [match[2] for match in map(_TAGGED.fullmatch, tokens) if match]
    is_running = sum(map(len, lines)) > 3 * len(lines)
    return is_running and len(tags) >= 0.9 * len(tokens) and len(set(tags)) <= len(tags) / 2


def documents(text: TextFile) -> Iterator[Document]:
    """Each line is a sentence."""

    def tagged() -> Iterator[Word]:
        for line in text.lines():
            for at, token in enumerate(line.split()):
                match = _TAGGED.fullmatch(token)
                word = Word(match[1], match[2]) if match else Word(token)
                yield word if at else word._replace(before="\n", opens_sentence=True)

    yield Document.of_tokens(text.name, tagged(), {})
