"""Sample tokens from a corpus, each in its sentence."""

import math

import numpy as np

from ..corpora.corpus import Corpus
from ..corpora.sentences import contexts
from ..text import duplicates
from ..text.tokens import is_punctuation
from .item_set import Item, ItemSet

DEFAULT_SIZE = 1000
_ONE_IN = 4  # Of a chosen run's words. With one word a sentence, the model would read far more.
_RUN = 32


def sample_tokens(corpus: Corpus, size: int | None, seed: int) -> ItemSet:
    """Draw random runs of words, then one in four of their words. Punctuation is never drawn.

    Of several copies of a document, only one is drawn from. If the corpus is tagged, a token's
    label is the commonest part of speech of its word.
    """
    size, generator = size or DEFAULT_SIZE, np.random.default_rng(seed)
    is_word = np.array([not is_punctuation(word) for word in corpus.types])
    positions = corpus.positions_in(corpus.originals)
    positions = positions[is_word[corpus.tokens[positions]]]
    runs = generator.permutation(math.ceil(len(positions) / _RUN))[
        : math.ceil(_ONE_IN * size / _RUN)
    ]
    candidates = (runs[:, None] * _RUN + np.arange(_RUN)).ravel()
    drawn = positions[
        np.sort(generator.permutation(candidates[candidates < len(positions)])[:size])
    ]
    sentences = contexts(corpus, np.stack([drawn, drawn], axis=1)).to_numpy().tolist()
    items = (
        Item(
            row,
            context[start:end],
            context,
            start,
            end,
            corpus.tags[corpus.tokens[at]] if corpus.tags else "",
            corpus.documents[int(corpus.document_at(at))],
        )
        for row, (at, (context, start, end)) in enumerate(zip(drawn, sentences, strict=True), 1)
    )

    notes = list(corpus.notes)
    if len(drawn) < size:
        notes.append(f"The corpus has only {len(drawn):,} words, so all of them are used.")
    if corpus.tags:
        notes.append("A token's label is the commonest part of speech of its word in the corpus.")
    name = f"{len(drawn):,} tokens of {corpus.name}"
    copies = tuple(duplicates.notes_on(corpus.groups, "document"))
    return ItemSet(
        name, tuple(items), (), tuple(notes), corpus.description, unit="token", corpus_copies=copies
    )
