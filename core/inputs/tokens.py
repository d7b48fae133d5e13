"""Split text into words and punctuation marks, keeping case, and rejoin them for display."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

import regex

SENTENCE_ENDS = frozenset(".!?…。！？؟।")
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
_STRETCH = regex.compile(r"\S+")
_REPLACEMENTS = str.maketrans({"’": "'", "ʼ": "'", "\u2010": "-", "\u2011": "-", "\u00ad": None})
# Text copied from a PDF or a web page has ligatures, soft hyphens and direction marks.
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_INVISIBLE = dict.fromkeys([0xAD, 0x200B, 0x200E, 0x200F, 0x2060, *range(0x202A, 0x202F)])
_PLAIN = {**_REPLACEMENTS, **_LIGATURES}
_UNSPACED_TEXT = regex.compile(rf"[{_UNSPACED}\u3001-\u303f\u30fc\uff01-\uff60]")
_MARKS = regex.compile(r"[\u0300-\u036f]")
_IN_COMPOUND = regex.compile(r"(?<=[^_])_(?=[^_])")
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
    # No rule looks across a space, so each distinct stretch between spaces is split only once.
    split = cache((_COMPOUND_TOKEN if compounds else _TOKEN).findall)
    return [token for stretch in _STRETCH.findall(normalise(text)) for token in split(stretch)]


def is_clipped(token: str) -> bool:
    return bool(regex.fullmatch(_CLIPPED, token))


def is_unspaced(character: str) -> bool:
    """Whether the character is Chinese or Japanese, which put no spaces between words."""
    return bool(_UNSPACED_TEXT.match(character))


def needs_space(before: str, after: str) -> bool:
    """Whether a space belongs between two stretches of text that a concordancer has cut apart."""
    if not before or not after or (is_unspaced(before[-1]) and is_unspaced(after[0])):
        return False
    last, first = normalise(before.split()[-1]), normalise(after.split()[0])
    return not _JOINS_RIGHT.fullmatch(last) and not _JOINS_LEFT.fullmatch(first)


def written(tokens: Sequence[str]) -> tuple[str, list[int]]:
    """Join tokens into text for a model to read. Also returns where each of them ends.

    A compound of an annotated corpus, such as according_to, gets its spaces back.
    """
    parts = [
        " " * needs_space(before, token) + _IN_COMPOUND.sub(" ", token)
        for before, token in zip(_previous(tokens), tokens, strict=False)
    ]
    return "".join(parts), list(accumulate(map(len, parts)))


def _previous(tokens: Sequence[str]) -> Iterator[str]:
    """For each token, the last one before it that is not empty, as a contraction's parts may be."""
    return accumulate(tokens, lambda last, token: token or last, initial="")


def is_punctuation(token: str) -> bool:
    return not any(character.isalnum() for character in token)


def spaced(tokens: Sequence[str]) -> list[str]:
    """Put a space before each token that needs one, so that joining them gives readable text."""
    return [
        token
        if not (before and token) or _JOINS_LEFT.fullmatch(token) or _JOINS_RIGHT.fullmatch(before)
        else f" {token}"
        for before, token in zip(_previous(tokens), tokens, strict=False)
    ]
