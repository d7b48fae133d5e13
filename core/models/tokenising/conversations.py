"""Putting a conversation through a model's chat template."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from jinja2 import TemplateError

from ...arrays import Integers
from ...errors import LayerscopeError
from ...inputs.text.documents import Turn

_MARK = "\ue000"


@dataclass(frozen=True)
class Chat:
    """What the model reads, and the start and end of each turn's own words in it."""

    text: str
    spans: Integers


def in_template(tokenizer: Any, turns: Sequence[Turn]) -> Chat | None:
    """None if there are no turns or no template, or if the template leaves out some of the text."""
    if not (turns and tokenizer.chat_template):
        return None
    # Many templates require the user to speak first, and a passage may start with the reply.
    opening = [Turn("user", "")] if turns[0].role == "assistant" else []
    messages = [{"role": role, "content": content} for role, content in (*opening, *turns)]
    try:
        text = tokenizer.apply_chat_template(messages, tokenize=False)
        # The template's own words may be those of a turn, so a stand-in finds where each begins.
        marked = [message | {"content": message["content"] and _MARK} for message in messages]
        between = tokenizer.apply_chat_template(marked, tokenize=False).split(_MARK)
    except TemplateError as error:
        raise LayerscopeError(
            f"The model's chat template refuses a conversation with the roles "
            f"{', '.join(role for role, _ in turns[:6])}: {error}. Correct the roles, or choose "
            "another model."
        ) from None
    sizes = np.array([len(content) for _, content in turns])
    if len(between) != len(turns) + 1 or len(text) != sum(map(len, between)) + sizes.sum():
        return None
    ends = np.cumsum(sizes + list(map(len, between[:-1])))
    return Chat(text, np.stack([ends - sizes, ends], axis=1))
