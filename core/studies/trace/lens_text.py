"""The text that a lens is fitted on, and the words that an embedder's vectors are compared with."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import regex

from ... import environment
from ...errors import LayerscopeError
from ...hashing import digest
from ...inputs.corpora.function_words import has_own_list, stop_list
from ...inputs.corpora.vocabulary import LANGUAGES
from ...inputs.loading import load_table
from ...inputs.tasks.unlabelled import load_unlabelled
from ...progress import Progress
from ...store.manifest import Input
from .result import TOP
from .settings import MOST_WORDS, TraceSettings

_PASSAGE_WORDS, _MOST_PASSAGES = 48, 500
_WORD = regex.compile(r"[\p{L}\p{M}]+(?:['’-][\p{L}\p{M}]+)*")


@dataclass(frozen=True)
class LensText:
    """The `passages` are drawn from the `whole` text. `source` is for the manifest."""

    passages: list[str]
    whole: str
    source: Input


@cache
def _everyday() -> LensText:
    texts = (environment.DATA / "everyday.txt").read_text("utf-8").strip().split("\n\n")
    sentences = list(dict.fromkeys(item.context for item in load_table("starter").items))
    texts += [" ".join(sentences[at : at + 4]) for at in range(0, len(sentences), 4)]
    source: Input = {"name": "everyday English", "in_catalogue": False, "hash": digest(texts)}
    return LensText(texts, "\n".join(texts), source)


def read(settings: TraceSettings, progress: Progress) -> LensText:
    if not settings.corpus:
        return _everyday()
    load = partial(
        load_unlabelled,
        settings.corpus,
        progress=progress,
        columns=settings.columns,
        encoding=settings.encoding,
    )
    try:
        given = load(in_pairs=False)
    except LayerscopeError:  # A table of pairs has no one column of text.
        given = load(in_pairs=True)
    corpus = given.corpus
    spans = [
        (first, min(first + _PASSAGE_WORDS, corpus.bounds[document + 1]) - 1)
        for document in corpus.originals
        for first in range(corpus.bounds[document], corpus.bounds[document + 1], _PASSAGE_WORDS)
    ]
    drawn = np.random.default_rng(0).permutation(len(spans))[:_MOST_PASSAGES]
    passages = list(dict.fromkeys(corpus.written(*spans[at]) for at in drawn))
    return LensText(passages, corpus.text, given.record(settings.corpus))


def commonest_words(text: str) -> list[str]:
    """In lower case, without the function words of whichever listed language has the most.

    Words that occur once are often misspelt, so they are left out if there are enough others.
    """
    counts = Counter(word[0].lower().replace("’", "'") for word in _WORD.finditer(text))
    lists = map(stop_list, filter(has_own_list, LANGUAGES))
    left_out = max(lists, key=lambda words: sum(counts[word] for word in words))
    words = sorted(counts.keys() - left_out, key=lambda word: (-counts[word], word))
    words = [word for word in words if len(word) > 1 and "'" not in word][:MOST_WORDS]
    if len(repeated := [word for word in words if counts[word] > 1]) >= MOST_WORDS // 2:
        return repeated
    if len(words) < 2 * TOP:
        raise LayerscopeError(
            f"An embedder's vectors are compared with the corpus's words, and it has {len(words)}. "
            "Give a longer corpus, or none."
        )
    return words


def with_words(words: list[str], asked: Iterable[str]) -> tuple[list[str], dict[str, int]]:
    """Add those that were asked for, if they are not yet listed, and give each one's place."""
    plain = {word: word.strip().lower() for word in asked}
    if not all(plain.values()):
        raise LayerscopeError("The word to follow is empty. Type one.")
    listed = list(dict.fromkeys([*words, *plain.values()]))
    return listed, {word: listed.index(own) for word, own in plain.items()}
