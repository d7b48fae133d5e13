"""Split text into words and punctuation marks, keeping case, and rejoin them for display."""

import unicodedata
from collections.abc import Sequence

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]"
_ENDING = rf"(?i:n't|'(?:s|d|m|ll|re|ve))(?!{_LETTER})"
_ELIDED = r"(?i:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu|un|(?:a|da|de|ne|que|su)ll)"
_RULES = rf"""
      {_ELIDED}'(?=(?i:[aeiouyhàâæèéêëîïôœùû]))       # l'homme
    | (?<={_LETTER}){_ENDING}                         # the ends of don't and king's
    | (?<!{_LETTER})'(?i:tis|twas|twere|twill)(?!{_LETTER})
    | \d+(?:[.,]\d+)+(?!{_LETTER})                    # 1,000.5
    | {_LETTER}(?:(?!{_ENDING})[JOINERS]?{_LETTER})*  # aujourd'hui, peut-être
    | \.{{2,}} | -{{2,}}
    | (?![\s\p{{C}}])\X
    """
_TOKEN, _COMPOUND_TOKEN = (
    regex.compile(_RULES.replace("JOINERS", joiners), regex.VERBOSE | regex.V1)
    for joiners in (r"'\-", r"'\-_")
)
_REPLACEMENTS = str.maketrans({"’": "'", "ʼ": "'", "\u2010": "-", "\u2011": "-", "\u00ad": None})
_JOINS_LEFT = regex.compile(rf"[,.;:!?)\]…%]+|{_ENDING}", regex.V1)
_JOINS_RIGHT = regex.compile(rf"[(\[]|{_ELIDED}'", regex.V1)


def normalise(text: str) -> str:
    """Compose accents (NFC), use one form of apostrophe and of hyphen, and drop soft hyphens."""
    return unicodedata.normalize("NFC", text).translate(_REPLACEMENTS)


def tokenise(text: str, compounds: bool = False) -> list[str]:
    """Split into tokens; Chinese and Japanese by character. With `compounds`, "_" joins words."""
    return (_COMPOUND_TOKEN if compounds else _TOKEN).findall(normalise(text))


def is_punctuation(token: str) -> bool:
    return not any(character.isalnum() for character in token)


def spaced(tokens: Sequence[str]) -> list[str]:
    """Put a space before each token that needs one, so that joining them gives readable text."""
    return [
        token
        if at == 0 or _JOINS_LEFT.fullmatch(token) or _JOINS_RIGHT.fullmatch(tokens[at - 1])
        else f" {token}"
        for at, token in enumerate(tokens)
    ]
