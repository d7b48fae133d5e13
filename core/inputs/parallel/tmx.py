"""Read the sentence pairs of a translation memory (TMX)."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ...errors import LayerscopeError
from ..reading import markup
from ..reading.decoding import TextFile
from ..text.tokens import is_unspaced
from . import languages

_CODE_ELEMENTS = {"bpt", "ept", "it", "ph", "ut"}
_BREAK = re.compile(
    r"</?(br|p|li|td|div|tab|w:br|w:tab)\b|\\(line|par|tab|n)\b|&nbsp;|\A\s+\Z", re.I
)
_STYLE = re.compile(r"</?(a|b|i|u|em|strong|span|font|sub|sup|cf|g)\b|&shy;", re.I)
_PLACEHOLDER = "\0"  # XML cannot contain it.


def pairs(text: TextFile, codes: Sequence[str], notes: list[str]) -> Iterator[list[str]]:
    """Yield each unit's two sides. "fr" also matches "fr-CA"; of several, the first is used."""
    seen: Counter[str] = Counter()
    wanted = [code.lower().replace("_", "-") for code in codes]
    for unit in _units(text):
        seen.update(unit.keys())
        yield [next((_spaced(unit[v]) for v in _variants(unit, code)), "") for code in wanted]
    for code in wanted:
        if not (found := _variants(seen, code)):
            raise LayerscopeError(
                f'{text.name} has no "{code}". Its languages: {", ".join(sorted(seen)) or "none"}.'
            )
        if len(found) > 1:
            notes.append(
                f"{text.name}: {' and '.join(found)} are all read as {code}. To keep to one: "
                f"--column {code}={found[-1]}"
            )


def _variants(among: Iterable[str], code: str) -> list[str]:
    found = [one for one in among if f"{one}-".startswith(f"{code}-")]
    return sorted(found or [one for one in among if languages.matches(one, code)], key=code.__ne__)


def _spaced(segment: str) -> str:
    """Turn each placeholder into a space if it parts two words, and otherwise drop it."""

    def replacement(match: re.Match[str]) -> str:
        sides = segment[match.start() - 1], segment[match.end()]
        return "" if any(map(is_unspaced, sides)) else " "

    return re.sub(rf"(?<=\w){_PLACEHOLDER}+(?=\w)", replacement, segment).replace(_PLACEHOLDER, "")


def _units(text: TextFile) -> Iterator[dict[str, str]]:
    """Yield each translation unit's text by language, without its formatting codes."""
    inside: list[str] = []
    unit: dict[str, str] = {}
    language = code = ""
    for kind, value, attributes in markup.events(text):
        in_segment = "seg" in inside and language in unit
        if kind == markup.START:
            inside.append(value)
            if value == "tuv":
                language = attributes.get("lang", "").lower().replace("_", "-")
                unit[language] = ""
        elif kind == markup.TEXT:
            if in_segment and _CODE_ELEMENTS.isdisjoint(inside):
                unit[language] += value
            elif in_segment:
                code += value
        elif inside.pop() == "tu":
            yield unit
            unit = {}
        elif in_segment and value in _CODE_ELEMENTS:
            if _BREAK.search(code):
                unit[language] += " "
            elif value == "ph" and not _STYLE.search(code):
                unit[language] += _PLACEHOLDER
            code = ""
