"""Grouping texts that are copies or near copies of one another, so that each group counts as one.

MinHash proposes which texts to compare, and the Jaccard similarity of their shingles decides.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from zlib import crc32

import numpy as np
import regex

from ...arrays import Integers
from ...wording import counted

THRESHOLD = 0.85
"""A word added to a sentence leaves it a copy. A word changed does so only in a longer text."""
_BANDS, _BAND_SIZE, _FEWEST_SHARED = 20, 6, 2
"""Two texts at the threshold share two bands of their MinHash 999 times in 1,000."""
_MOST_COMPARED, _BATCH = 4, 2**14
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_ALONE = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{So}"
_WORD = regex.compile(rf"[{_ALONE}]|[\w--[{_ALONE}]]+", regex.V1)
_ADDRESS = regex.compile(r"(?:https?://|www\.)[!-~]+|(?<!\w)@\w+", regex.ASCII)


def groups(texts: Iterable[str]) -> Integers:
    """For each text, the number of the first text of its group.

    A text joins a group only if it is near that first text, so small changes cannot form a chain.
    """
    numbers: dict[bytes | str, int] = {}
    # A text with no words, such as a bare link, is a copy only of the very same text.
    same = np.array([numbers.setdefault(_words(t) or t, len(numbers)) for t in texts], int)
    worded = {n: np.frombuffer(key, np.uint32) for key, n in numbers.items() if type(key) is bytes}
    leaders, places = np.arange(len(numbers)), np.array(list(worded), int)
    if len(worded) > 1:
        leaders[places] = places[_leaders(list(worded.values()))]
    return np.unique(same, return_index=True)[1][leaders[same]]


def groups_of_uses(uses: Sequence[tuple[str, int, int]]) -> Integers:
    """The same for words, each a context with a start and an end there.

    Copies are the same word in copies of a context, and not a later use of it in that context.
    """
    first: dict[tuple[int, str, int], int] = {}
    found: list[int] = []
    for group, (context, start, end) in zip(groups(use[0] for use in uses), uses, strict=True):
        word = context[start:end].casefold()
        found.append(
            first.setdefault((group, word, context[:start].casefold().count(word)), len(found))
        )
    return np.array(found, int)


def notes_on(groups: Integers, noun: str) -> list[str]:
    """Say how many were grouped, if any were."""
    sizes = np.unique(groups, return_counts=True)[1]
    if not len(repeated := sizes[sizes > 1]):
        return []
    return [
        f"Copies and near copies were grouped: {repeated.sum():,} of the {len(groups):,} {noun}s "
        f"form {counted(len(repeated), 'group')}, which leaves {len(sizes):,} different ones."
    ]


def _words(text: str) -> bytes:
    """A hash of each word, without case, punctuation, links or @names.

    An emoji is a word, and so is each character of a script that has no spaces.
    """
    plain = _ADDRESS.sub(" ", unicodedata.normalize("NFKC", text).casefold())
    hashes = (crc32(word[0].encode()) for word in _WORD.finditer(plain))
    return np.fromiter(hashes, np.uint32).tobytes()


def _doubled(runs: Integers, length: int) -> Integers:
    """From a hash of each run of so many words, a hash of each run of twice as many."""
    mixed = runs[:-length] * _MIXER
    return (mixed ^ mixed >> 32) + runs[length:]


def _similarity(one: Integers, other: Integers) -> float:
    """The Jaccard similarity of two texts' shingles, which are pairs of adjacent words.

    Any two long texts in a small vocabulary share most pairs. So the shingles double in length
    until at least half of each text's are different.
    """
    length = 1
    while True:
        one, other, length = _doubled(one, length), _doubled(other, length), 2 * length
        ours, theirs = np.unique(one), np.unique(other)
        shared = len(np.intersect1d(ours, theirs, assume_unique=True))
        if not shared or (2 * len(ours) >= len(one) and 2 * len(theirs) >= len(other)):
            return shared / max(len(ours) + len(theirs) - shared, 1)


def _shingles(words: Integers) -> Integers:
    """The same shingles for one text alone. A text of one word is its own shingle."""
    runs, length = words, 1
    while len(runs) > length and (length == 1 or 2 * len(np.unique(runs)) < len(runs)):
        runs, length = _doubled(runs, length), 2 * length
    return runs.astype(np.uint32)


def _buckets(texts: Sequence[Integers]) -> Integers:
    """(texts, bands): a number that texts share if that band of their MinHash is the same.

    The library's own index would take several kilobytes for each text.
    """
    from datasketch import MinHash

    sketch = MinHash(_BANDS * _BAND_SIZE, seed=1, hashfunc=int)
    weights = np.full(_BAND_SIZE, _MIXER).cumprod()
    bands = np.empty((len(texts), _BANDS), np.uint64)
    for at, words in enumerate(texts):
        shingles = _shingles(words)
        sketch.clear()
        for start in range(0, len(shingles), _BATCH):
            sketch.update_batch(shingles[start : start + _BATCH].tolist())
        bands[at] = sketch.digest().reshape(_BANDS, _BAND_SIZE) @ weights
    for number, band in enumerate(bands.T):
        band[:] = np.unique(band, return_inverse=True)[1] + number * len(texts)
    return bands.view(np.int64)


def _leaders(texts: Sequence[Integers]) -> Integers:
    """The first text of each text's group. A bucket holds only the first of those to fall in it.

    That, and `_MOST_COMPARED`, keep the time linear where all the texts follow one template.
    """
    buckets, leaders = _buckets(texts), np.arange(len(texts))
    is_shared = np.bincount(buckets.ravel()) > 1
    holders = np.full(len(is_shared), -1)
    for at in np.flatnonzero(is_shared[buckets].any(axis=1)).tolist():
        own = buckets[at]
        held = holders[own]
        candidates = sorted(set(held.tolist()) - {-1})
        shared = (buckets[candidates] == own).sum(axis=1).tolist()
        likeliest = Counter(dict(zip(candidates, shared, strict=True))).most_common(_MOST_COMPARED)
        for candidate, bands in likeliest:
            if bands >= _FEWEST_SHARED and _similarity(texts[candidate], texts[at]) >= THRESHOLD:
                leaders[at] = candidate
                break
        else:
            holders[own[held < 0]] = at
    return leaders
