"""Finding a word's subwords in its sentence. The sentence is tokenised once, unchanged."""

from dataclasses import dataclass, replace
from typing import Any

from ...inputs.text.spans import Span

MODEL_INPUTS = ("input_ids", "token_type_ids")
_WORD_START_MARKERS = ("▁", "Ġ")


class UnalignedError(Exception):
    """The word has no usable token. The message is the reason to report for its row."""


@dataclass(frozen=True)
class Alignment:
    """A sentence as the model takes it, and the positions of one word's subwords in it.

    `is_split` says whether the word has several subwords, not counting a lone word-start marker.
    """

    inputs: dict[str, list[int]]
    positions: list[int]
    is_split: bool
    is_cropped: bool

    def after(self, prefix: list[int]) -> "Alignment":
        """Put some tokens before the sentence."""
        inputs = {
            name: (prefix if name == "input_ids" else row[:1] * len(prefix)) + row
            for name, row in self.inputs.items()
        }
        return replace(self, inputs=inputs, positions=[at + len(prefix) for at in self.positions])


def neutral_prefix(tokenizer: Any) -> list[int]:
    """Choose a token to take a decoder's first position, unless the tokenizer puts one there.

    That position's vector is many times longer than any other. A line break says the least about
    the text; a tokenizer that has none gives one of its special tokens.
    """
    if tokenizer("a", return_special_tokens_mask=True)["special_tokens_mask"][:1] == [1]:
        return []
    line_break = tokenizer("\n", add_special_tokens=False)["input_ids"][-1:]
    if line_break and line_break != [tokenizer.unk_token_id]:
        return list(line_break)
    special = (tokenizer.bos_token_id, tokenizer.eos_token_id, *tokenizer.all_special_ids)
    return [token for token in special if token is not None][:1]


class Sentence:
    """A tokenised sentence, in which any number of words can be looked up."""

    def __init__(self, tokenizer: Any, text: str) -> None:
        self._tokenizer, self._text = tokenizer, text
        self._encoding = tokenizer(
            text, return_special_tokens_mask=True, return_offsets_mapping=tokenizer.is_fast
        )
        self._ids = self._encoding["input_ids"]
        special = self._encoding["special_tokens_mask"]
        self._text_positions = [at for at, is_special in enumerate(special) if not is_special]

    def align(self, span: Span, max_length: int) -> Alignment:
        """Find the subwords of the characters in `span`, and crop a long sentence around them."""
        positions = self._by_offsets(span) if self._tokenizer.is_fast else self._by_prefixes(span)
        subwords = [self._ids[at] for at in positions if not self._is_marker(self._ids[at])]
        if not subwords:
            raise UnalignedError("gives no token in this model. Check its characters.")
        if all(token == self._tokenizer.unk_token_id for token in subwords):
            raise UnalignedError(
                "is only the unknown token to this model. Choose a model that knows its script."
            )
        kept = self._window(positions, max_length)
        rows = {name: self._encoding[name] for name in MODEL_INPUTS if name in self._encoding}
        inputs = {name: [row[at] for at in kept] for name, row in rows.items()}
        in_window = [kept.index(at) for at in positions]
        return Alignment(inputs, in_window, len(subwords) > 1, len(kept) < len(self._ids))

    def _is_marker(self, token: int) -> bool:
        return self._tokenizer.convert_ids_to_tokens(token) in _WORD_START_MARKERS

    def _by_offsets(self, span: Span) -> list[int]:
        offsets = self._encoding["offset_mapping"]
        return [
            at
            for at in self._text_positions
            if max(offsets[at][0], span[0]) < min(offsets[at][1], span[1])
        ]

    def _by_prefixes(self, span: Span) -> list[int]:
        """For a tokenizer without offsets: the tokens that the word adds to the text before it."""
        whole = [self._ids[at] for at in self._text_positions]

        def tokens(text: str) -> list[int]:
            return list(self._tokenizer(text, add_special_tokens=False)["input_ids"])

        def common_length(text: str) -> int:
            prefix = tokens(text)
            pairs = enumerate(zip(prefix, whole, strict=False))
            return next((at for at, (one, other) in pairs if one != other), len(prefix))

        before = self._text[: span[0]]
        first = max(common_length(before), common_length(before.rstrip()))
        return self._text_positions[first : len(tokens(self._text[: span[1]]))]

    def _window(self, positions: list[int], max_length: int) -> list[int]:
        """The positions to keep: the special tokens, and as much text as fits around the word."""
        everything = list(range(len(self._ids)))
        if len(everything) <= max_length:
            return everything
        first, end = self._text_positions[0], self._text_positions[-1] + 1
        room = max_length - first - (len(everything) - end)
        spare = room - (positions[-1] + 1 - positions[0])
        if spare < 0:
            raise UnalignedError(f"is longer than the model's {max_length} tokens. Shorten it.")
        start = max(first, min(positions[0] - spare // 2, end - room))
        return everything[:first] + everything[start : start + room] + everything[end:]
