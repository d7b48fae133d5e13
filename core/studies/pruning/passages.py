"""Drawing the passages that choose the layers, and others that share no text with them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...arrays import Integers
from ...errors import LayerscopeError
from ...inputs.corpora.corpus import Corpus
from ...models.tokenising.passages import Excerpt
from .settings import PASSAGE_TOKENS, SHARED_RUN

_FEWEST, _SHORTEST, _FEWEST_ON_A_SIDE = 8, 8, 4
_MOST_TRIED = 200_000


@dataclass(frozen=True)
class Texts:
    """Passages that a model reads `length` tokens of. The `calibration` ones have `size` in all."""

    calibration: list[Excerpt]
    held_out: list[Excerpt]
    length: int
    size: int
    notes: list[str]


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


def _candidates(corpus: Corpus, length: int) -> list[Integers]:
    """The positions of each passage that could be drawn. Short documents share a passage."""
    originals = corpus.originals
    is_chat = np.isin(corpus.bounds[originals], corpus.turns)
    positions = corpus.positions_in(originals[~is_chat])
    tiles = positions[: len(positions) // length * length].reshape(-1, length)
    return [
        *tiles,
        *(own for chat in originals[is_chat] for own in _exchanges(corpus, chat, length)),
    ]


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


def _draw(corpus: Corpus, length: int, sample: int, seed: int) -> tuple[list[Integers], int]:
    """Draw enough for both sides. Also count those passed over for repeating one that is drawn."""
    candidates, size, repeats = _candidates(corpus, length), 0, 0
    drawn: list[Integers] = []
    seen: set[bytes] = set()
    for number in np.random.default_rng(seed).permutation(len(candidates))[:_MOST_TRIED]:
        is_enough = size >= 2 * (sample - sample % length) and len(drawn) >= 2 * _FEWEST
        if is_enough and len(drawn) % 2 == 0:
            break
        tokens = corpus.tokens[candidates[number]]
        starts = range(max(1, len(tokens) - SHARED_RUN + 1))
        runs = {tokens[start : start + SHARED_RUN].tobytes() for start in starts}
        # Conversations often open with the same instruction, which does not make them copies.
        if len(runs & seen) <= (len(runs) // 2 if len(corpus.turns) else 0):
            drawn.append(candidates[number])
            seen |= runs
            size += len(tokens)
        else:
            repeats += 1
    return drawn, repeats


def draw_passages(corpus: Corpus, sample: int, seed: int) -> Texts:
    """Draw two sets of slices of the text. A short or repetitive corpus gets shorter ones."""
    length = min(PASSAGE_TOKENS, min(sample, len(corpus.tokens) // 2) // _FEWEST)
    if length < _SHORTEST:
        raise LayerscopeError(
            f"{corpus.name} has {len(corpus.tokens):,} tokens, and measuring a loss needs at least "
            f"{2 * _FEWEST * _SHORTEST}. Give more text."
        )
    if len(corpus.turns):  # A conversation is a passage by itself, however short the corpus is.
        length = PASSAGE_TOKENS
    drawn, repeats = _draw(corpus, length, sample, seed)
    while len(drawn) < 2 * _FEWEST_ON_A_SIDE:
        if (length := length // 2) < _SHORTEST or len(corpus.turns):
            raise LayerscopeError(
                f"{corpus.name} has too little text once its repeats are left out. Give more "
                "varied text."
            )
        drawn, repeats = _draw(corpus, length, sample, seed)
    size, notes = sum(map(len, drawn[0::2])), []
    if size < sample - length:
        notes.append(f"The corpus is small, so only {len(drawn[0::2])} passages choose the layers.")
    if repeats:
        notes.append(
            f"Passages left out because they share a run of {SHARED_RUN} tokens with one that "
            f"was drawn: {repeats:,}."
        )
    excerpts = [_excerpt(corpus, positions) for positions in drawn]
    return Texts(excerpts[0::2], excerpts[1::2], length, size, notes)
