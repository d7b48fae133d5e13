"""Choose sacreBLEU's tokeniser from the script of the references."""

from collections.abc import Sequence

import regex

_HAN = r"\p{Han}"
# Japanese, Korean and the scripts of South-East Asia have no tokeniser that needs no dictionary.
_BY_CHARACTER = r"\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_OTHER_WORD = rf"[[\p{{L}}\p{{M}}]--[{_HAN}{_BY_CHARACTER}]]+"
_SAMPLE = 2000


def tokeniser_for(references: Sequence[str]) -> str:
    """Return "zh" for Chinese, "char" for other scripts that need it, and otherwise "13a"."""
    text = "\n".join(references[:: max(1, len(references) // _SAMPLE)])
    han, by_character, words = (
        len(regex.findall(pattern, text, regex.V1))
        for pattern in (_HAN, f"[{_BY_CHARACTER}]", _OTHER_WORD)
    )
    if han + by_character <= words:
        return "13a"
    return "char" if by_character > han / 10 else "zh"
