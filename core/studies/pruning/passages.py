"""Cutting a corpus into passages that a model reads, each a slice of the text as written."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...arrays import Integers
from ...inputs.corpora.corpus import Corpus
from ...models.tokenising.passages import Excerpt

_MOST_TRIED = 200_000
_PARAGRAPH, _LINE = re.compile(r"\n\s*\n"), re.compile(r"\n")


def _exchanges(corpus: Corpus, document: int, length: int) -> Iterator[Integers]:
    """Cut a conversation, after its system prompt, where the user speaks once `length` is past."""
    start, end = corpus.bounds[document : document + 2]
    low, high = corpus.turns.searchsorted([start, end])
    low += corpus.roles[low] == "system" and high > low + 1
    start = corpus.turns[low]
    for opening, role in zip(corpus.turns[low:high], corpus.roles[low:high], strict=True):
        if role == "user" and opening - start >= length:
            yield np.arange(start, start + length)
            start = opening
    yield np.arange(start, min(end, start + length))


def running_text(corpus: Corpus, documents: Integers, length: int) -> list[Integers]:
    """For a language model: the positions of each passage. Short documents share one."""
    is_chat = np.isin(corpus.bounds[documents], corpus.turns)
    positions = corpus.positions_in(documents[~is_chat])
    tiles = positions[: len(positions) // length * length].reshape(-1, length)
    return [
        *tiles,
        *(own for chat in documents[is_chat] for own in _exchanges(corpus, chat, length)),
    ]


def separate_texts(corpus: Corpus, documents: Integers, length: int) -> list[range]:
    """For other models: each document, or a long one's paragraphs, or else its lines."""
    found = []
    for number in documents.tolist():
        cuts = start, end = corpus.bounds[number : number + 2].tolist()
        if end - start > length:
            text, starts = corpus.document_text(number), corpus.starts[start:end]
            breaks = (_PARAGRAPH if _PARAGRAPH.search(text) else _LINE).finditer(text)
            inner = start + starts.searchsorted([starts[0] + one.end() for one in breaks])
            cuts = sorted({start, *inner.tolist(), end})
        for low, high in pairwise(cuts):
            edges = np.linspace(low, high, 1 - (low - high) // length).astype(int)
            found += [range(*ends) for ends in pairwise(edges.tolist())]
    return found


def _excerpt(corpus: Corpus, positions: Integers) -> Excerpt:
    documents = corpus.document_at(positions)
    parts = np.split(positions, np.flatnonzero(np.diff(documents)) + 1)
    text = "\n".join(corpus.written(own[0], own[-1]) for own in parts)
    if not corpus.conversation(positions[0], positions[0]):
        return Excerpt(text)
    turns = corpus.conversation(positions[0], positions[-1])
    opening = corpus.conversation(corpus.bounds[documents[0]], positions[0])[0]
    has_prompt = opening.role == "system" and turns[0].role != "system"
    return Excerpt(text, [opening, *turns] if has_prompt else turns)


def in_random_order(
    corpus: Corpus, passages: list[Integers] | list[range], seed: int
) -> Iterator[Excerpt]:
    for number in np.random.default_rng(seed).permutation(len(passages))[:_MOST_TRIED]:
        yield _excerpt(corpus, np.asarray(passages[number]))
