"""From a sentence to a model's tokens, and from its tokens back to readable text."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import regex

from ...errors import LayerscopeError
from ...models.lenses.embedders import EmbedderReader
from ...models.lenses.reader import Reader
from .settings import MOST_TOKENS

_BLANK = regex.compile(r"_{3,}|\[MASK\]|<mask>")
_BROKEN = "\N{REPLACEMENT CHARACTER}"
_BYTES_IN_A_CHARACTER = 4


def _require_short(ids: Sequence[int], limit: int) -> None:
    if not 0 < len(ids) <= (most := min(MOST_TOKENS, limit)):
        raise LayerscopeError(
            f"The text has {len(ids)} tokens for this model, and a trace takes 1 to {most}."
        )


def tokenise(reader: Reader, text: str) -> tuple[list[int], list[str]]:
    """The ids, and each one's text. Tokens that share a character are numbered: 語 1/2, 語 2/2."""
    model, tokenizer = reader.model, reader.model.tokenizer
    if isinstance(reader, EmbedderReader):
        _require_short(ids := reader.uncut(text), model.max_length)
        return ids, [spelt(tokenizer, ids[:at], token) for at, token in enumerate(ids)]
    if model.kind == "masked":
        text = _BLANK.sub(lambda _: tokenizer.mask_token, text)
    found = tokenizer(text, split_special_tokens=False, return_offsets_mapping=tokenizer.is_fast)
    _require_short(ids := found["input_ids"], model.max_length)
    texts = [tokenizer.decode([token]) for token in ids]
    spans = found.get("offset_mapping", ())
    for end, own in groupby(range(len(spans)), lambda at: spans[at][1]):
        places = list(own)
        for number, at in enumerate(places, 1):
            if _BROKEN in texts[at]:
                texts[at] = f"{text[spans[at][0] : end]} {number}/{len(places)}"
    return ids, texts


def spelt(tokenizer: Any, before: Sequence[int], token: int) -> str:
    """A predicted token. Some bytes of a character are read with the tokens before them.

    If they still make no whole character, a dotted circle stands for it.
    """
    if _BROKEN not in (text := tokenizer.decode([token])):
        return text
    opening = list(before[-_BYTES_IN_A_CHARACTER:])
    earlier, whole = tokenizer.decode(opening), tokenizer.decode([*opening, token])
    added = whole.removeprefix(earlier.rstrip(_BROKEN))
    return regex.sub(f"{_BROKEN}+", "\N{DOTTED CIRCLE}", added)


def id_of(reader: Reader, word: str) -> int:
    """A label's number, or a word's first token as it stands after a space."""
    if names := reader.labels:
        if (asked := word.strip().casefold()) not in (folded := list(map(str.casefold, names))):
            raise LayerscopeError(f'"{word}" is not one of the labels: {", ".join(names[:20])}.')
        return folded.index(asked)
    tokenizer = reader.model.tokenizer
    space = "" if regex.match(r"[\p{P}\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]", word) else " "
    ids = tokenizer(space + word.strip(), add_special_tokens=False)["input_ids"]
    first = next((token for token in ids if tokenizer.decode([token]).strip()), None)
    if first is None or first == tokenizer.unk_token_id:
        raise LayerscopeError(f'The model has no token for "{word}". Follow another word.')
    return first
