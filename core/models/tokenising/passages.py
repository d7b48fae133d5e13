"""Passages as a language model is tested on them: each token predicted, or some masked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...inputs.text.documents import Turn
from .alignment import neutral_prefix
from .conversations import in_template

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


class Excerpt(NamedTuple):
    """Text for a model to read. If it is from a conversation, `turns` has that turn by turn."""

    text: str
    turns: Sequence[Turn] = ()


def to_continue(tokenizer: Any, excerpt: Excerpt, length: int, limit: int) -> Passage:
    """For a decoder, `length` tokens. A special token in the text is read as that token.

    A conversation goes through the chat template. All that stands before the first words of its
    speakers, such as a system prompt, is then read besides, up to the model's `limit`, and is not
    predicted. Other text follows a neutral token, or the tokenizer's start token.
    """
    encode = partial(tokenizer, add_special_tokens=False, split_special_tokens=False)
    if chat := in_template(tokenizer, excerpt.turns):
        first = int(excerpt.turns[0].role == "system" and len(excerpt.turns) > 1)
        opening = len(encode(chat.text[: chat.spans[first, 0]])["input_ids"])
        ids = encode(chat.text)["input_ids"]
    else:
        prefix = neutral_prefix(tokenizer) or tokenizer("a")["input_ids"][:1]
        opening, ids = 1, prefix + encode(excerpt.text)["input_ids"]
    ids = ids[: min(max(1, opening) + length - 1, limit)]
    own = list(range(max(1, opening), len(ids)))
    return Passage(ids, [at - 1 for at in own], [ids[at] for at in own], own)


def to_fill(tokenizer: Any, text: str, length: int, generator: np.random.Generator) -> Passage:
    """For an encoder: 15% of the text's tokens are replaced by the mask token."""
    encoding = tokenizer(text, truncation=True, max_length=length, return_special_tokens_mask=True)
    ids = np.array(encoding["input_ids"])
    own = np.flatnonzero(np.array(encoding["special_tokens_mask"]) == 0)
    masked = np.sort(generator.permutation(own)[: max(1, round(MASKED_SHARE * len(own)))])
    targets = ids[masked].tolist()
    ids[masked] = tokenizer.mask_token_id
    return Passage(ids.tolist(), masked.tolist(), targets, own.tolist())
