"""Find a word's character span in its sentence."""

import re
import unicodedata

Span = tuple[int, int]

# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han put no spaces between words; Korean joins its
# particles to the noun.
_UNSPACED = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
    "\U00020000-\U0003134f]"
)
_APOSTROPHES = "['\u2019]"


def _joins(left: str, right: str) -> bool:
    """Whether two neighbouring characters belong to one word."""
    if not left or not right or _UNSPACED.match(left) or _UNSPACED.match(right):
        return False
    return all(unicodedata.category(character)[0] in "LMN" for character in (left, right))


def _pattern(word: str) -> re.Pattern[str]:
    parts = (re.sub(_APOSTROPHES, _APOSTROPHES, re.escape(part)) for part in word.split())
    return re.compile(r"\s+".join(parts), re.IGNORECASE)


def span_at(word: str, context: str, start: int) -> Span | None:
    """Return the word's span if it begins at `start`, even inside a longer word."""
    match = _pattern(word).match(context, start)
    return match.span() if match else None


def find_spans(word: str, context: str) -> list[Span]:
    """Find the whole-word occurrences of `word`, the best match first.

    A match with the same case is preferred, and then one that is not part of a hyphenated word.
    """

    def around(span: Span) -> tuple[str, str]:
        return context[: span[0]][-1:], context[span[1] : span[1] + 1]

    def is_whole(span: Span) -> bool:
        before, after = around(span)
        return not _joins(before, context[span[0]]) and not _joins(context[span[1] - 1], after)

    spans = [match.span() for match in _pattern(word).finditer(context) if is_whole(match.span())]
    return sorted(spans, key=lambda span: (context[slice(*span)] != word, "-" in around(span)))
