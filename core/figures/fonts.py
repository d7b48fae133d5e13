"""Finding the scripts that no font on this machine can draw, in a PNG or a PDF."""

import unicodedata
from functools import cache

import regex

# The font that comes with vl-convert has these three scripts.
_OTHER_LETTER = regex.compile(r"(?V1)[\p{L}--[\p{Latin}\p{Greek}\p{Cyrillic}\p{Common}]]")
_CJK = {"CJK", "HANGUL", "HIRAGANA", "KATAKANA", "BOPOMOFO", "HALFWIDTH", "IDEOGRAPHIC"}
_IN_NO_FONT = "\U0010fffd"


@cache
def _drawn(character: str) -> bytes:
    import vl_convert

    text = f'<text y="30" font-size="30" font-family="sans-serif">{character}</text>'
    return vl_convert.svg_to_png(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">{text}</svg>'
    )


def _font_for(letter: str) -> str:
    script = unicodedata.name(letter, "CJK").split()[0]
    return "Noto Sans CJK" if script in _CJK else f"Noto Sans {script.capitalize()}"


def missing_font_warnings(text: str) -> list[str]:
    """Warn of each script in the text whose letters are drawn as the empty box."""
    examples = {_font_for(letter): letter for letter in sorted(set(_OTHER_LETTER.findall(text)))}
    return [
        f"No font on this machine has some of this text's letters, so PNG and PDF files show them "
        f"as empty boxes. Install the font {font}, or use the SVG."
        for font, letter in examples.items()
        if _drawn(letter) == _drawn(_IN_NO_FONT)
    ]
