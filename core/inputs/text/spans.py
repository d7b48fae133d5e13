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
_APOSTROPHES, _HYPHENS = "['\u2019]", "[\\-\u2010\u2011]"


def _joins(left: str, right: str) -> bool:
    """Whether two neighbouring characters belong to one word."""
    if not left or not right or _UNSPACED.match(left) or _UNSPACED.match(right):
        return False
    return all(unicodedata.category(character)[0] in "LMN" for character in (left, right))


def _pattern(word: str) -> re.Pattern[str]:
    def any_form(character: str) -> str:
        groups = (group for group in (_APOSTROPHES, _HYPHENS) if re.match(group, character))
        return next(groups, re.escape(character))

    parts = ("".join(map(any_form, part)) for part in word.split())
    return re.compile(r"\s+".join(parts), re.IGNORECASE)


def is_whole(context: str, span: Span) -> bool:
    """Whether the span lies in the context, with neither end inside a word or on a space."""
    start, end = span
    inside = context[start:end]
    if not 0 <= start < end <= len(context) or inside != inside.strip():
        return False
    before, after = context[:start][-1:], context[end : end + 1]
    return not _joins(before, inside[0]) and not _joins(inside[-1], after)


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

    found = (match.span() for match in _pattern(word).finditer(context))
    spans = [span for span in found if is_whole(context, span)]
    return sorted(spans, key=lambda span: (context[slice(*span)] != word, "-" in around(span)))
