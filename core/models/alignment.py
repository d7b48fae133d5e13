"""Which of a sentence's tokens are the word: the raw sentence is tokenised once, as it stands."""

from dataclasses import dataclass
from typing import Any

from ..inputs.spans import Span

_MODEL_INPUTS = ("input_ids", "token_type_ids")


class UnalignedError(Exception):
    """The word has no usable token. The message is the reason to report for its row."""


@dataclass(frozen=True)
class Alignment:
    """`pieces` index into `inputs`; `is_split` ignores a piece that is only a word-start marker."""

    inputs: dict[str, list[int]]
    pieces: list[int]
    is_split: bool
    is_cropped: bool


class Sentence:
    def __init__(self, tokenizer: Any, text: str) -> None:
        self._tokenizer, self._text = tokenizer, text
        self._encoding = tokenizer(
            text, return_special_tokens_mask=True, return_offsets_mapping=tokenizer.is_fast
        )
        self._ids = self._encoding["input_ids"]
        added = self._encoding["special_tokens_mask"]
        self._content = [at for at, is_added in enumerate(added) if not is_added]

    def align(self, span: Span, max_length: int) -> Alignment:
        pieces = self._by_offsets(span) if self._tokenizer.is_fast else self._by_prefixes(span)
        spelt = [self._ids[at] for at in pieces if not self._is_marker(self._ids[at])]
        if not spelt:
            raise UnalignedError("gives no token in this model. Check its characters.")
        if all(token == self._tokenizer.unk_token_id for token in spelt):
            raise UnalignedError(
                "is only the unknown token to this model. Choose a model that knows its script."
            )
        kept = self._window(pieces, max_length)
        rows = {name: self._encoding[name] for name in _MODEL_INPUTS if name in self._encoding}
        inputs = {name: [row[at] for at in kept] for name, row in rows.items()}
        moved = [kept.index(at) for at in pieces]
        return Alignment(inputs, moved, len(spelt) > 1, len(kept) < len(self._ids))

    def _is_marker(self, token: int) -> bool:
        return self._tokenizer.convert_ids_to_tokens(token) in ("▁", "Ġ")

    def _by_offsets(self, span: Span) -> list[int]:
        offsets = self._encoding["offset_mapping"]
        return [
            at
            for at in self._content
            if max(offsets[at][0], span[0]) < min(offsets[at][1], span[1])
        ]

    def _by_prefixes(self, span: Span) -> list[int]:
        """For a tokenizer without offsets: the tokens that the word adds to the text before it."""
        whole = [self._ids[at] for at in self._content]

        def tokens(text: str) -> list[int]:
            return list(self._tokenizer(text, add_special_tokens=False)["input_ids"])

        def shared(text: str) -> int:
            start = tokens(text)
            pairs = enumerate(zip(start, whole, strict=False))
            return next((at for at, (one, other) in pairs if one != other), len(start))

        before = self._text[: span[0]]
        first = max(shared(before), shared(before.rstrip()))
        return self._content[first : len(tokens(self._text[: span[1]]))]

    def _window(self, pieces: list[int], max_length: int) -> list[int]:
        """The positions to keep: the added tokens, and as much as fits around the word."""
        everything = list(range(len(self._ids)))
        if len(everything) <= max_length:
            return everything
        first, end = self._content[0], self._content[-1] + 1
        room = max_length - first - (len(everything) - end)
        spare = room - (pieces[-1] + 1 - pieces[0])
        if spare < 0:
            raise UnalignedError(f"is longer than the model's {max_length} tokens. Shorten it.")
        start = max(first, min(pieces[0] - spare // 2, end - room))
        return everything[:first] + everything[start : start + room] + everything[end:]
