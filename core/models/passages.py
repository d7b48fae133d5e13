"""Passages as a language model is tested on them: each token predicted, or some masked."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .alignment import neutral_prefix

MASKED_SHARE = 0.15


@dataclass(frozen=True)
class Passage:
    """The model is given `ids`, and must give the `targets` at the `positions`.

    `text_positions` are those of the text's own tokens, not counting any put around it.
    """

    ids: list[int]
    positions: list[int]
    targets: list[int]
    text_positions: list[int]

    def __len__(self) -> int:
        return len(self.ids)


def to_continue(tokenizer: Any, text: str, length: int) -> Passage:
    """For a decoder: a neutral token, or the tokenizer's start token, goes before the text."""
    opening = neutral_prefix(tokenizer) or tokenizer("a")["input_ids"][:1]
    ids = (opening + tokenizer(text, add_special_tokens=False)["input_ids"])[:length]
    return Passage(ids, list(range(len(ids) - 1)), ids[1:], list(range(1, len(ids))))


def to_fill(tokenizer: Any, text: str, length: int, generator: np.random.Generator) -> Passage:
    """For an encoder: 15% of the text's tokens are replaced by the mask token."""
    encoding = tokenizer(text, truncation=True, max_length=length, return_special_tokens_mask=True)
    ids = np.array(encoding["input_ids"])
    own = np.flatnonzero(np.array(encoding["special_tokens_mask"]) == 0)
    masked = np.sort(generator.permutation(own)[: max(1, round(MASKED_SHARE * len(own)))])
    targets = ids[masked].tolist()
    ids[masked] = tokenizer.mask_token_id
    return Passage(ids.tolist(), masked.tolist(), targets, own.tolist())
