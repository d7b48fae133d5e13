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
    wanted = list(map(_spelt, codes))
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
                f"{text.name}: {' and '.join(found)} are all read as {code}. To keep to one, "
                f"choose it as the column for {code}, as in {code}={found[-1]}."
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
    """Yield each translation unit's text by language."""
    for unit in markup.elements(text, "tu"):
        yield {
            _spelt(markup.attributes_of(side).get("lang", "")): "".join(
                map(_without_codes, side.iter("{*}seg"))
            )
            for side in unit.iter("{*}tuv")
        }


def _spelt(code: str) -> str:
    return code.lower().replace("_", "-")


def _without_codes(element: markup.Element) -> str:
    """An element's text. A formatting code gives a space, a placeholder or nothing."""
    if (name := markup.name_of(element)) not in _CODE_ELEMENTS:
        inner = (_without_codes(child) + (child.tail or "") for child in element)
        return (element.text or "") + "".join(inner)
    if _BREAK.search(code := "".join(element.itertext())):
        return " "
    return _PLACEHOLDER if name == "ph" and not _STYLE.search(code) else ""
