"""What an analysis covers: the words whose tables it keeps, and the parts that it compares."""

from dataclasses import dataclass

import numpy as np

from ....arrays import Integers
from ....errors import LayerscopeError
from ....inputs.corpora.corpus import Corpus
from ....inputs.corpora.search import find
from ....inputs.corpora.vocabulary import Selection, is_listed
from ....wording import first_few
from ..settings import MAX_WORDS, AttentionSettings
from .division import Division, divide

_FEWEST_WORDS, _FEW_TOKENS, _NAMED = 3, 420, 20


@dataclass(frozen=True)
class Scope:
    """`words` are numbers of the corpus's types, in order. The first `top` are compared."""

    words: Integers
    top: int
    division: Division | None
    notes: list[str]
    selection: Selection
    content_rule: str


def choose_scope(corpus: Corpus, settings: AttentionSettings, known: int, kept: int) -> Scope:
    """A model has vectors for the `known` commonest words. With no selection, `kept` are kept."""
    words: Integers = np.arange(kept)
    top, notes = min(settings.top, known), list[str]()
    if settings.selection or settings.by:
        words, notes = _selected(corpus, settings, known)
        top = len(words)
    elif top < settings.top:
        notes.append(f"The vocabulary has only {top} words, so all of them are used.")
    if len(corpus.tokens) < _FEW_TOKENS:
        notes.append(
            f"{corpus.name} is very small: it has {len(corpus.tokens):,} tokens, and a useful "
            "result needs 100,000. Add text."
        )
    division = divide(corpus, settings.by, len(words)) if settings.by else None
    notes += division.notes if division else []
    rule = settings.selection.content_rule(corpus.types, corpus.tags)
    return Scope(words, top, division, notes, settings.selection, rule)


def _named(words: list[str]) -> str:
    return first_few([word[:40] for word in words], _NAMED)


def _absent_notes(corpus: Corpus, absent: list[str]) -> list[str]:
    """In a lemmatised corpus, a listed word may be there only as a written form."""
    uses = {word: find(corpus, word)[:, 0] for word in absent[:_NAMED]}
    counted_as = {w: corpus.types[corpus.tokens[at[0]]] for w, at in uses.items() if len(at)}
    notes = []
    if missing := [word for word in absent if word not in counted_as]:
        notes.append(f"Not in the corpus: {_named(missing)}.")
    if counted_as:
        pairs = ", ".join(f"{word} as {other}" for word, other in counted_as.items())
        notes.append(f"These are counted as another word, so list that one: {pairs}.")
    return notes


def _selected(
    corpus: Corpus, settings: AttentionSettings, known: int
) -> tuple[Integers, list[str]]:
    """The `top` commonest words that the selection keeps, and every listed word however rare."""
    selection, notes = settings.selection, []
    if selection.needs_language(corpus.types, corpus.tags):
        settings.language_for("With no tags of a known tag set, choosing content words")
    if unknown := sorted(set(selection.tags) - set(corpus.tags)):
        tags = ", ".join(sorted(filter(None, set(corpus.tags)))[:60])
        advice = f"Choose from: {tags}." if tags else "It has no tags: give CoNLL-U or tagged text."
        raise LayerscopeError(
            f'No word of {corpus.name} is usually tagged "{unknown[0]}". {advice}'
        )
    kept = np.flatnonzero(selection.keeps(corpus.types, corpus.tags))
    listed = kept[is_listed([corpus.types[word] for word in kept], selection.words)]
    if absent := selection.absent(corpus.types):
        notes += _absent_notes(corpus, absent)
    if len(rare := listed[listed >= known]):
        notes.append(
            f"Left out, as the model knows only the {known:,} commonest words: "
            f"{_named([corpus.types[word] for word in rare])}. For those, raise its vocabulary to "
            f"{rare.max() + 2:,}, or use counts only."
        )
    words = np.union1d(kept[: settings.top], listed)
    words = words[words < known][:MAX_WORDS]
    if len(words) < _FEWEST_WORDS:
        problem = (
            f"Only {len(words)} of the chosen words can be used, and a map needs {_FEWEST_WORDS}."
        )
        raise LayerscopeError(" ".join([problem, *notes]))
    return words, notes
