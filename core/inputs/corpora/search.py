"""Finding what the user types in a corpus. A hit is the first and last position of its tokens."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fnmatch import translate

import numpy as np

from ...arrays import Integers
from ..text.documents import as_saved
from ..text.tokens import is_punctuation, is_unspaced, normalise, without_accents
from .corpus import Corpus

_ALIKE = {"'": "['’ʼ]", "-": "[-\u2010\u2011]"}
_LETTERS = r"(?:['’]?\w)*"


def matching_types(types: Sequence[str], word: str, match_case: bool = False) -> list[int]:
    """Find the types that a word names. * stands for any letters.

    Unless `match_case`, case is ignored, and accents count only if some type has them as typed.
    """
    for plain in (str,) if match_case else (str.lower, without_accents):
        wanted, is_match = plain(normalise(word)), None
        if "*" in wanted:
            is_match = re.compile(translate(re.sub(r"[\[?]", r"[\g<0>]", wanted))).match
        spelt = enumerate(map(plain, types))
        if found := [at for at, one in spelt if (is_match(one) if is_match else one == wanted)]:
            break
    return found


def of_type(corpus: Corpus, word: str) -> Integers:
    """The hits of just the type that a chart or a table counts as this word."""
    number = corpus.types.index(word) if word in corpus.types else -1
    return np.flatnonzero(corpus.tokens == number)[:, None].repeat(2, axis=1)


def _by_types(corpus: Corpus, words: Sequence[str], match_case: bool) -> Integers:
    """Runs of tokens that are counted as these words: a lemma finds its forms."""

    def is_wanted(word: str, tokens: Integers) -> np.ndarray:
        marks = np.zeros(len(corpus.types), bool)
        marks[matching_types(corpus.types, word, match_case)] = True
        return marks[tokens]

    starts = np.flatnonzero(is_wanted(words[0], corpus.tokens))
    starts = starts[starts + len(words) <= len(corpus.tokens)]
    for offset, word in enumerate(words[1:], start=1):
        starts = starts[is_wanted(word, corpus.tokens[starts + offset])] if len(starts) else starts
    return np.stack([starts, starts + len(words) - 1], axis=1)


def _pattern(query: str, has_wildcards: bool, alike: Mapping[str, str]) -> str:
    """The query as whole words. It opens with plain text, which `re` finds far more quickly."""

    def part(character: str) -> str:
        if character == "*" and has_wildcards:
            return _LETTERS
        return r"\s+" if character == " " else alike.get(character) or re.escape(character)

    def is_letter(character: str) -> bool:
        return character.isalnum() and not is_unspaced(character)

    inner = query.lstrip("*") if has_wildcards else query
    split = max(1, len(re.split("[* ]", inner)[0]))
    head, tail = ("".join(map(part, own)) for own in (inner[:split], inner[split:]))
    opens_word = rf"(?<!\w{head})" if is_letter(query[0]) else ""
    closes_word = r"(?!\w)" if is_letter(query[-1]) else ""
    return head + opens_word + tail + closes_word


def _by_text(corpus: Corpus, pattern: str, match_case: bool) -> tuple[Integers, np.ndarray]:
    """The tokens that each match touches, and whether it begins and ends just where they do."""
    text = corpus.text if match_case else corpus.lower_case_text
    places = (place for found in re.finditer(pattern, text) for place in found.span())
    starts, ends = np.fromiter(places, np.int32).reshape(-1, 2).T
    first = corpus.ends.searchsorted(starts, side="right")
    last = corpus.starts.searchsorted(ends) - 1
    is_kept = first <= last
    first, last, starts, ends = first[is_kept], last[is_kept], starts[is_kept], ends[is_kept]
    return np.stack([first, last], axis=1), (corpus.starts[first] == starts) & (
        corpus.ends[last] == ends
    )


def _accented(corpus: Corpus) -> dict[str, str]:
    """For each bare letter, a pattern for it and for each accented form that the corpus has."""
    forms = defaultdict(set)
    for letter in set("".join(corpus.types).lower()):
        if len(bare := without_accents(letter)) == 1 and bare != letter and letter.isalpha():
            forms[bare].add(letter)
    return {bare: f"[{re.escape(bare + ''.join(sorted(own)))}]" for bare, own in forms.items()}


def find(corpus: Corpus, query: str, match_case: bool = False) -> Integers:
    """Find a word or a phrase, as it is written or as it is counted, in the corpus's order.

    * stands for any letters. If nothing else matches, accents may be left out, and the query may be
    part of a longer token, as "well" is of "well-known".
    """
    query = " ".join(normalise(as_saved(query)).split())
    if not query:
        return np.empty((0, 2), int)
    has_wildcards = "*" in query and not is_punctuation(query)
    words = query.split()
    is_literal = "*" in query and not has_wildcards
    found = np.empty((0, 2), int) if is_literal else _by_types(corpus, words, match_case)
    # A query that opens with * has no plain text to start from, so the types go first.
    is_open = has_wildcards and query.startswith("*")
    if not (is_open and (len(found) or words[0] == "*")):
        typed = query if match_case else query.replace("İ", "i").lower()
        hits, is_whole = _by_text(corpus, _pattern(typed, has_wildcards, _ALIKE), match_case)
        if not (len(found) or len(hits) or match_case) and (accented := _accented(corpus)):
            pattern = _pattern(without_accents(typed), has_wildcards, _ALIKE | accented)
            hits, is_whole = _by_text(corpus, pattern, match_case)
        found = np.concatenate([found, hits[is_whole] if len(found) or is_whole.any() else hits])
    found = found[corpus.document_at(found[:, 0]) == corpus.document_at(found[:, 1])]
    return found[np.unique(found[:, 0], return_index=True)[1]]


def with_phrases(corpus: Corpus, listed: Sequence[str]) -> Corpus:
    """Count as one word each listed phrase, or other run of tokens such as don't or #tag."""
    known = {word.lower() for word in corpus.types}
    phrases = {normalise(one) for one in listed if normalise(one).lower() not in known}
    spans, names, is_taken = [], [], np.zeros(len(corpus.tokens), bool)
    for phrase in sorted(phrases, key=lambda one: (-len(one), one)):
        for first, last in find(corpus, phrase).tolist():
            if first < last and not is_taken[first : last + 1].any():
                is_taken[first : last + 1] = True
                spans.append((first, last))
                names.append(phrase)
    return corpus.joined(np.array(spans), names) if spans else corpus
