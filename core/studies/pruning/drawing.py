"""Drawing the text that chooses the layers, the text that repairs, and the text that is held out.

They share no passage with each other, nor with the user's test.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np

from ...errors import LayerscopeError
from ...inputs.tasks.unlabelled import Unlabelled
from ...inputs.text import duplicates
from ...inputs.text.tokens import is_punctuation, tokenise
from ...measures.neighbours import highest_products
from ...models.options import DISTILLING
from ...models.tokenising.passages import Excerpt
from . import passages
from .settings import LANGUAGE_MODELS, PASSAGE_TOKENS, SHARED_RUN, PruningSettings

_FEWEST_IN_A_SET, _SHORTEST = 4, 8
_WANTED_TEXTS, _MOST_TEXTS = (32, 64, 128), 4000  # Each is compared with every other.
_TEST_RUN, _SHORTEST_TEST_RUN = 13, 3
_LONG_TEXT, _SPANS, _SPAN_WORDS = 40, 4, (5, 20)


@dataclass(frozen=True)
class Drawn:
    """A language model reads `length` tokens of each. `training` starts with the `repair` text."""

    calibration: list[Excerpt]
    held_out: list[Excerpt]
    repair: list[Excerpt]
    training: list[Excerpt]
    length: int
    notes: list[str]


def _runs(tokens: Sequence[str], length: int) -> set[int]:
    starts = range(max(1, len(tokens) - length + 1))
    return {hash(tuple(tokens[start : start + length])) for start in starts}


def size_of(excerpts: Iterable[Excerpt]) -> int:
    return sum(len(tokenise(f"{one.text} {one.second}")) for one in excerpts)


class Overlap:
    """Finds text that has 13 words in a row of a test's text, or the whole of a shorter one."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        words = [own for own in map(self._words, texts) if len(own) >= _SHORTEST_TEST_RUN]
        self._runs = set().union(*(_runs(own, _TEST_RUN) for own in words))
        self._lengths = {min(len(own), _TEST_RUN) for own in words}

    @staticmethod
    def _words(text: str) -> list[str]:
        return [token for token in tokenise(text.casefold()) if not is_punctuation(token)]

    def is_in(self, excerpt: Excerpt) -> bool:
        words = self._words(f"{excerpt.text} {excerpt.second}") if self._runs else []
        return any(not self._runs.isdisjoint(_runs(words, length)) for length in self._lengths)

    def new_among(self, texts: Iterable[str]) -> np.ndarray:
        """Mark those that are no copy of a test's text, nor of an earlier one."""
        groups = duplicates.groups([*self.texts, *texts])
        return (groups == np.arange(len(groups)))[len(self.texts) :]


def _candidates(
    given: Unlabelled, kind: str, length: int, test: Overlap, seed: int
) -> Iterator[Excerpt]:
    if given.pairs and kind in ("reranker", "classifier"):
        pairs = [
            given.pairs[at] for at in np.random.default_rng(seed).permutation(len(given.pairs))
        ]
        firsts = (first for first, _ in pairs)
        found = zip(pairs, test.new_among(firsts), strict=True)
        return (Excerpt(first, second=second) for (first, second), is_new in found if is_new)
    corpus, documents = given.corpus, given.corpus.originals
    if test.texts:
        documents = documents[test.new_among(map(corpus.document_text, documents))]
    cut = passages.running_text if kind in LANGUAGE_MODELS else passages.separate_texts
    return passages.in_random_order(corpus, cut(corpus, documents, length), seed)


def share_in_test(given: Unlabelled, test: Overlap, seed: int) -> float:
    """Roughly how much of the text cannot be drawn."""
    some = passages.separate_texts(given.corpus, given.corpus.originals, PASSAGE_TOKENS)
    tried = list(islice(passages.in_random_order(given.corpus, some, seed), 500))
    return size_of(filter(test.is_in, tried)) / max(1, size_of(tried))


def _deal(
    candidates: Iterable[Excerpt], wanted: list[tuple[int, int]], shared: float
) -> tuple[list[list[Excerpt]], int]:
    """Fill the sets in turn, each to so many tokens and texts. The third has two turns.

    Any fourth takes what is left. Also counts those with over this share of `shared` runs.
    """
    sets, sizes = [list[Excerpt]() for _ in wanted], [0] * len(wanted)
    turns, seen, repeats = cycle((0, 1, 2, 2)), set[int](), 0

    def has_room(at: int) -> bool:
        is_full = at < 2 and len(sets[at]) >= _MOST_TEXTS
        return not is_full and (sizes[at] < wanted[at][0] or len(sets[at]) < wanted[at][1])

    for excerpt in candidates:
        if not (with_room := list(filter(has_room, range(len(wanted))))):
            break
        runs = _runs(tokenise(excerpt.text), SHARED_RUN)
        if len(runs & seen) > shared * len(runs):
            repeats += 1
            continue
        at = 3 if with_room == [3] else next(at for at in turns if at in with_room)
        sets[at].append(excerpt)
        sizes[at] += size_of([excerpt])
        seen |= runs
    return sets, repeats


def _span(text: str, generator: np.random.Generator) -> str:
    """A few words in a row, as written. In a script with no spaces, a few characters."""
    words = text.split(" ") if 10 * text.count(" ") > len(text) else list(text)
    count = min(int(generator.integers(*_SPAN_WORDS)), max(1, len(words) // 2))
    start = generator.integers(len(words) - count + 1)
    return (" " if len(words) < len(text) else "").join(
        words[start : start + count]
    ).strip() or text


def as_inputs(texts: Sequence[Excerpt], kind: str, seed: int) -> list[Excerpt]:
    """Give an embedder queries beside long texts, and a reranker a wrong document for each query.

    A query that the input lacks is a few words of its document.
    """
    generator, found = np.random.default_rng(seed), list[Excerpt]()
    if kind == "embedder":
        for one in texts:
            is_long = size_of([one]) >= _LONG_TEXT
            found.append(Excerpt(one.text, role="document" if is_long else None))
            found += (
                Excerpt(_span(one.text, generator), role="query") for _ in range(_SPANS * is_long)
            )
        return found
    if kind != "reranker" or not texts:
        return list(texts)
    from ...tasks.lexical import tfidf_vectors

    pairs = [
        one if one.second else Excerpt(_span(one.text, generator), second=one.text) for one in texts
    ]
    documents = list(dict.fromkeys(one.second for one in pairs))
    points = tfidf_vectors([*documents, *(one.text for one in pairs)])
    nearest = highest_products(points[len(documents) :], points[: len(documents)])[0]
    for one, places in zip(pairs, nearest, strict=True):
        wrong = [documents[at] for at in places if documents[at] != one.second][:1]
        found += [one, *(Excerpt(one.text, second=document) for document in wrong)]
    return found


def draw(given: Unlabelled, kind: str, settings: PruningSettings, test: Overlap) -> Drawn:
    """A language model's passages are shorter if the corpus is small or repeats itself."""
    corpus, sample, seed = given.corpus, settings.sample, settings.seed
    is_running = kind in LANGUAGE_MODELS and not len(corpus.turns)
    length = PASSAGE_TOKENS
    if is_running:
        length = max(_SHORTEST, min(length, min(sample, len(corpus.tokens) // 4) // 8))
    sizes = [sample - sample % length] * 2 if is_running else [sample, 2 * sample]
    counts = [8] * 3 if kind in LANGUAGE_MODELS else _WANTED_TEXTS
    wanted = list(zip([*sizes, settings.repair_tokens], counts, strict=True))
    wanted.append((DISTILLING.steps * DISTILLING.batch_tokens if settings.distil else 0, 0))
    while True:
        found = (one for one in _candidates(given, kind, length, test, seed) if not test.is_in(one))
        # Rows and conversations often open alike, which does not make them copies.
        sets, repeats = _deal(found, wanted, 0 if is_running else 0.5)
        if min(map(len, sets[:3])) >= _FEWEST_IN_A_SET:
            break
        if not is_running or (length := length // 2) < _SHORTEST:
            raise LayerscopeError(
                f"{corpus.name} has {len(corpus.tokens):,} tokens, and too little text once its "
                "repeats and any rows of the test are left out. Give at least "
                f"{4 * _FEWEST_IN_A_SET} different texts or passages."
            )
    notes = []
    if (size := size_of(sets[2])) < settings.repair_tokens - length:
        notes.append(
            f"The corpus is small: {len(sets[0])} passages choose the layers, and {size:,} tokens "
            "are left for any repair. More text would do better."
        )
    if repeats and is_running:
        notes.append(
            f"Passages left out because they share a run of {SHARED_RUN} tokens with one that "
            f"was drawn: {repeats:,}."
        )
    if kind == "reranker" and not given.pairs:
        notes.append("The input has no queries, so a few words of each text stand in for one.")
    calibration, held_out, repair, rest = (as_inputs(own, kind, seed) for own in sets)
    return Drawn(calibration, held_out, repair, repair + rest, length, notes)
