"""The column headings that name a language in a table of parallel text."""

from .columns import fold

# Three-letter codes, then the name in English, French, German and the language itself.
_NAMES = {
    "ar": "ara arabic arabe arabisch",
    "cs": "ces cze czech tcheque tschechisch cestina",
    "de": "deu ger german allemand deutsch",
    "en": "eng english anglais englisch",
    "es": "spa spanish espagnol spanisch espanol",
    "fr": "fra fre french francais franzosisch",
    "it": "ita italian italien italienisch italiano",
    "ja": "jpn japanese japonais japanisch 日本語",
    "la": "lat latin latein latina",
    "nl": "nld dut dutch neerlandais niederlandisch nederlands",
    "pl": "pol polish polonais polnisch polski",
    "pt": "por portuguese portugais portugiesisch portugues",
    "ro": "ron rum romanian roumain rumanisch romana",
    "ru": "rus russian russe russisch русский",
    "zh": "zho chi chinese chinois chinesisch 中文",
}
_REGIONS = ("us", "gb", "ca", "ch", "at", "be", "br", "mx", "cn", "tw")
_AFFIXES = ("text", "texte", "sentence", "source", "target", "src", "tgt")


def headings(language: str) -> list[str]:
    """List a language's headings, folded, with its code first: de, de-DE, text_de, German."""
    code = fold(language)
    regional = [code + region for region in (code, *_REGIONS)]
    joined = [name for word in _AFFIXES for name in (word + code, code + word)]
    return [code, *regional, *joined, *map(fold, _NAMES.get(code, "").split())]


def is_name(folded: str) -> bool:
    return any(folded in headings(code) for code in _NAMES)
