"""Passages as a language model is tested on them: each token predicted, or some masked."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import regex

from ...inputs.text.documents import Turn
from .alignment import neutral_prefix
from .conversations import in_template

MASKED_SHARE = 0.15
_SPACED = regex.compile(r"[^\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]")


@dataclass(frozen=True)
class Encoded:
    """A text's `inputs`, by token, and the settings that it `shares` with its whole batch."""

    inputs: dict[str, list[int]]
    shares: dict[str, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.inputs["input_ids"])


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

    @property
    def inputs(self) -> dict[str, list[int]]:
        return {"input_ids": self.ids}

    @property
    def shares(self) -> dict[str, Any]:
        return {}


Texts = Sequence[Encoded | Passage]


class Excerpt(NamedTuple):
    """Text for a model to read. If it is from a conversation, `turns` has that turn by turn.

    A reranker reads a `second` text with it. For an embedder, its `role` may be query or document.
    """

    text: str
    turns: Sequence[Turn] = ()
    second: str = ""
    role: str | None = None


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


def to_answer(tokenizer: Any, context: str, answer: str, limit: int) -> Passage:
    """For a decoder: only the answer is predicted, and a long context loses its start.

    As in lm-evaluation-harness, a space joins them, and goes with the answer's first token.
    """
    encode = partial(tokenizer, add_special_tokens=False, split_special_tokens=False)
    start = [n for n in tokenizer("a")["input_ids"][:1] if n == tokenizer.bos_token_id]
    is_joined = context[-1:].isspace() or answer[:1].isspace() or not _SPACED.match(answer)
    ids = start + encode(context + ("" if is_joined else " ") + answer)["input_ids"]
    count = len(ids) - len(start) - len(encode(context.rstrip())["input_ids"])
    ids = ids[-limit - 1 :]
    own = list(range(max(1, len(ids) - max(1, count)), len(ids)))
    return Passage(ids[:-1], [at - 1 for at in own], [ids[at] for at in own], [])


def to_fill(tokenizer: Any, text: str, length: int, generator: np.random.Generator) -> Passage:
    """For an encoder: 15% of the text's tokens are replaced by the mask token."""
    encoding = tokenizer(text, truncation=True, max_length=length, return_special_tokens_mask=True)
    ids = np.array(encoding["input_ids"])
    own = np.flatnonzero(np.array(encoding["special_tokens_mask"]) == 0)
    masked = np.sort(generator.permutation(own)[: max(1, round(MASKED_SHARE * len(own)))])
    targets = ids[masked].tolist()
    ids[masked] = tokenizer.mask_token_id
    return Passage(ids.tolist(), masked.tolist(), targets, own.tolist())
