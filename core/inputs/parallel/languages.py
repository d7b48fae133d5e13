"""The names by which a column heading or a file name may give a language."""

import re

from ..tables.columns import fold

# Three-letter codes, then the name in English, French, German and the language itself.
_NAMES = {
    "ar": "ara arabic arabe arabisch",
    "cs": "ces cze czech tcheque tschechisch cestina",
    "de": "deu ger german allemand deutsch",
    "en": "eng english anglais englisch",
    "el": "ell gre greek grec griechisch",
    "es": "spa spanish espagnol spanisch espanol",
    "fi": "fin finnish finnois finnisch suomi",
    "fr": "fra fre french francais franzosisch",
    "hi": "hin hindi",
    "hu": "hun hungarian hongrois ungarisch magyar",
    "it": "ita italian italien italienisch italiano",
    "ja": "jpn japanese japonais japanisch 日本語",
    "ko": "kor korean coreen koreanisch",
    "la": "lat latin latein latina",
    "nl": "nld dut dutch neerlandais niederlandisch nederlands",
    "pl": "pol polish polonais polnisch polski",
    "pt": "por portuguese portugais portugiesisch portugues",
    "ro": "ron rum romanian roumain rumanisch romana",
    "ru": "rus russian russe russisch русский",
    "sv": "swe swedish suedois schwedisch svenska",
    "tr": "tur turkish turc turkisch turkce",
    "uk": "ukr ukrainian ukrainien ukrainisch",
    "vi": "vie vietnamese vietnamien vietnamesisch",
    "zh": "zho chi cmn chinese chinois chinesisch 中文",
}
REGIONS = ("us", "gb", "ca", "ch", "at", "be", "br", "mx", "cn", "tw")
_AFFIXES = ("text", "texte", "sentence", "source", "target", "src", "tgt")


def names(language: str) -> list[str]:
    """List a language's codes and names, folded, starting with the one given: de, deu, German."""
    given = fold(language)
    groups = ([code, *map(fold, others.split())] for code, others in _NAMES.items())
    return list(dict.fromkeys([given, *next((group for group in groups if given in group), [])]))


def headings(language: str) -> list[str]:
    """List a language's headings, folded, with its code first: de, de-DE, text_de, German."""
    code = fold(language)
    regional = [code + region for region in (code, *REGIONS)]
    joined = [name for word in _AFFIXES for name in (word + code, code + word)]
    return [*names(code), *regional, *joined]


def code_of(heading: str) -> str | None:
    return next((code for code in _NAMES if fold(heading) in headings(code)), None)


def is_code(text: str) -> bool:
    return text in _NAMES


def matches(stated: str, language: str) -> bool:
    """Whether a value such as de-DE, deu_Latn or German means the language."""
    return any(fold(one) in names(language) for one in (stated, re.split("[-_]", stated)[0]))
