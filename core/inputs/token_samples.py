"""Sample tokens from a corpus, each in its sentence."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Integers
from .corpus import Corpus
from .items import Item, ItemSet
from .tokens import SENTENCE_ENDS, is_punctuation, written

DEFAULT_SIZE = 1000
_ONE_IN = 4  # Of a chosen sentence's words. With one word a sentence, a run would be far longer.
_LONGEST_SENTENCE = 64


def _sentences(corpus: Corpus, tokens: Integers, bounds: Integers) -> Integers:
    """The start and end of each sentence, as (sentences, 2). A long one is cut into parts."""
    is_end = np.array([word in SENTENCE_ENDS for word in corpus.types])
    cuts = np.union1d(bounds, np.flatnonzero(is_end[tokens]) + 1)
    long = np.flatnonzero(np.diff(cuts) > _LONGEST_SENTENCE)
    parts = [np.arange(cuts[at], cuts[at + 1], _LONGEST_SENTENCE) for at in long]
    cuts = np.unique(np.concatenate([cuts, *parts]))
    return np.column_stack([cuts[:-1], cuts[1:]])


def sample_tokens(corpus: Corpus, size: int | None, seed: int) -> ItemSet:
    """Draw random sentences, then one in four of their words. Punctuation is never drawn.

    If the corpus is tagged, a token's label is the commonest part of speech of its word.
    """
    size, generator = size or DEFAULT_SIZE, np.random.default_rng(seed)
    tokens, bounds = corpus.in_content_order()
    order = corpus.order.tolist()
    is_word = np.array([not is_punctuation(word) for word in corpus.types])
    candidates: list[tuple[int, int, int]] = []  # A word's position, and its sentence's bounds.
    for start, end in generator.permutation(_sentences(corpus, tokens, bounds)):
        if len(candidates) >= _ONE_IN * size:
            break
        candidates += [(at, start, end) for at in range(start, end) if is_word[tokens[at]]]
    drawn = sorted(candidates[at] for at in generator.permutation(len(candidates))[:size])

    def items() -> Iterator[Item]:
        for row, (at, start, end) in enumerate(drawn, start=1):
            context, ends = written([corpus.types[token] for token in tokens[start:end]])
            last = ends[at - start]
            word = context[last - len(corpus.types[tokens[at]]) : last]
            label = corpus.tags[tokens[at]] if corpus.tags else ""
            document = corpus.documents[order[int(np.searchsorted(bounds, at, "right")) - 1]]
            yield Item(row, word, context, last - len(word), last, label, document)

    notes = list(corpus.notes)
    if len(drawn) < size:
        notes.append(f"The corpus has only {len(drawn):,} words, so all of them are used.")
    if corpus.tags:
        notes.append("A token's label is the commonest part of speech of its word in the corpus.")
    name = f"{len(drawn):,} tokens of {corpus.name}"
    return ItemSet(name, tuple(items()), (), tuple(notes), corpus.description, unit="token")
