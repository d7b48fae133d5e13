"""Split text into words and punctuation marks, keeping their case and their places."""

import sys
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]"
_ENDING = rf"(?i:n't|'(?:s|d|m|ll|re|ve))(?!{_LETTER})"
_FRENCH_ELIDED = "[cdjlmnst]|(?:jus|lors|puis|quoi)?qu"
_ITALIAN_ELIDED = (
    "(?:alc|ciasc|ness|qualc)?un|(?:a|be|co|da|de|ne|que|su)ll|quest|tutt|sant|senz"
    "|anch|neanch|gl|v|dov|com|cos|qualcos|quant|quand|mezz|nient|buon|vent|trent|cent"
)
_ELIDED = rf"(?i:{_FRENCH_ELIDED}|{_ITALIAN_ELIDED})"
_CLIPPED = "(?i:o|i|th|wi|gi|ha|po)'"
# Persian and Indic words contain zero-width (non-)joiners, Hebrew ones gershayim, Catalan ones l·l.
_JOINER = r"[JOINERS\u05f4]|[\u200c\u200d]+|(?<=[lL])·(?=[lL])"
_RULES = rf"""
      {_ELIDED}'(?=(?i:[aeiouyhàâæèéêëìîïòôœùû]))     # l'homme, quest'anno
    | (?<!['‘]){_CLIPPED}(?!\S)                       # o' the, i' faith, un po' di
    | (?<={_LETTER}){_ENDING}                         # the ends of don't and king's
    | (?<!{_LETTER})'(?i:tis|twas|twere|twill)(?!{_LETTER})
    | \d+(?:[.,]\d+)+(?!{_LETTER})                    # 1,000.5
    | {_LETTER}(?:(?!{_ENDING})(?:{_JOINER})?{_LETTER})*  # aujourd'hui, peut-être
    | \.{{2,}} | -{{2,}}
    | (?![\s\p{{C}}])\X
    """
_TOKEN, _COMPOUND_TOKEN = (
    regex.compile(_RULES.replace("JOINERS", joiners), regex.VERBOSE | regex.V1)
    for joiners in (r"'\-", r"'\-_")
)
_STRETCH = regex.compile(r"[^\s。、]+[。、]?|[。、]")
_REPLACEMENTS = str.maketrans({"’": "'", "ʼ": "'", "\u2010": "-", "\u2011": "-", "\u00ad": None})
# Text copied from a PDF or a web page has ligatures, soft hyphens and direction marks.
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_INVISIBLE = dict.fromkeys([0xAD, 0x200B, 0x200E, 0x200F, 0x2060, *range(0x202A, 0x202F)])
_PLAIN = {**_REPLACEMENTS, **_LIGATURES}
_UNSPACED_TEXT = regex.compile(rf"[{_UNSPACED}\u3001-\u303f\u30fc\uff01-\uff60]")
_MARKS = regex.compile(r"[\u0300-\u036f]")
_JOINS_LEFT = regex.compile(rf"[,.;:!?)\]…%]+|{_ENDING}", regex.V1)
_JOINS_RIGHT = regex.compile(rf"[(\[]|{_ELIDED}'", regex.V1)


def normalise(text: str) -> str:
    """Compose accents, spell out ligatures, drop soft hyphens, unify apostrophes and hyphens."""
    return unicodedata.normalize("NFC", text).translate(_PLAIN)


def without_typography(text: str) -> str:
    """Spell out ligatures, and drop soft hyphens, zero-width spaces and direction marks."""
    return text.translate({**_LIGATURES, **_INVISIBLE})


def without_accents(text: str) -> str:
    """Fold case and accents, for searching: Pâté gives pate."""
    return _MARKS.sub("", unicodedata.normalize("NFKD", text.casefold()))


def tokenise(text: str, compounds: bool = False) -> list[str]:
    """Split into tokens; Chinese and Japanese by character. With `compounds`, "_" joins words."""
    return [token for token, _, _ in located(unicodedata.normalize("NFC", text), compounds)]


def located(text: str, compounds: bool = False) -> Iterator[tuple[str, int, int]]:
    """Each token of a text whose accents are composed, with its start and end there."""
    # No rule looks across a space, so a common stretch between spaces is split only once.
    for stretch in _STRETCH.finditer(text):
        at = stretch.start()
        for token, start, end in _split(stretch[0], compounds):
            yield token, at + start, at + end


@lru_cache(maxsize=2**16)
def _split(stretch: str, compounds: bool) -> list[tuple[str, int, int]]:
    # A ligature becomes several letters and a soft hyphen none, so each letter's origin is noted.
    letters = [character.translate(_PLAIN) for character in stretch]
    origins = [at for at, own in enumerate(letters) for _ in own]
    found = (_COMPOUND_TOKEN if compounds else _TOKEN).finditer("".join(letters))
    return [(sys.intern(one[0]), origins[one.start()], origins[one.end() - 1] + 1) for one in found]


@lru_cache(maxsize=2**16)
def is_unspaced(character: str) -> bool:
    """Whether the character is Chinese or Japanese, which put no spaces between words."""
    return bool(_UNSPACED_TEXT.match(character))


def needs_space(before: str, after: str) -> bool:
    """Whether a space belongs between two stretches of text that a file gives apart."""
    if not before or not after or (is_unspaced(before[-1]) and is_unspaced(after[0])):
        return False
    return not _joins(_JOINS_RIGHT, before.split()[-1]) and not _joins(
        _JOINS_LEFT, after.split()[0]
    )


@lru_cache(maxsize=2**16)
def _joins(rule: regex.Pattern[str], token: str) -> bool:
    return bool(rule.fullmatch(normalise(token)))


def is_punctuation(token: str) -> bool:
    return not any(character.isalnum() for character in token)


def spaced(tokens: Sequence[str]) -> list[str]:
    """Put a space before each token that needs one, for words that a model has generated."""
    return [" " * needs_space(before, token) + token for before, token in pairwise(["", *tokens])]
