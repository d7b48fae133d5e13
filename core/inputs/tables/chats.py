"""Read a list of chat messages as turns: role and content, or ShareGPT's from and value."""

import ast
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from ..text.documents import Turn
from .workbooks import as_text

MESSAGES = "messages"
COLUMN_ROLES = (MESSAGES, "system", "user", "input", "assistant")
"""The roles of a table's columns in a conversation. Their cells may hold lists of messages."""
_ROLE_KEYS, _CONTENT_KEYS = ("role", "from", "speaker"), ("content", "value", "text", "parts")
_CALLS = ("function_call", "tool_call")
_ROLES = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human", "prompter"), "user"),
    **dict.fromkeys(("assistant", "gpt", "chatgpt", "bing", "bard", "model", "bot"), "assistant"),
    **dict.fromkeys(("ai", "chatbot", *_CALLS), "assistant"),
    **dict.fromkeys(("tool", "function", "function_response", "observation", "ipython"), "tool"),
}
_LIST_OF_OBJECTS = re.compile(r"\s*\[\s*\{")
_NUMPY_GAP = re.compile(r"(?<=\})\r?\n (?=\{)")


def is_conversation(value: object) -> bool:
    """Whether a value is a list of messages between a user and a model, and not rows of a table."""
    return (
        isinstance(value, list)
        and _are_messages(value)
        and all(_role(message).lower() in _ROLES for message in value)
    )


def turns_in(cell: str) -> list[Turn] | None:
    """The turns of a cell that holds a list of messages, or None if it holds anything else.

    A role that chat templates have no name for stays as it is written.
    """
    messages = _parsed(cell) if _LIST_OF_OBJECTS.match(cell) else None
    if not isinstance(messages, list) or not _are_messages(messages):
        return None
    return list(map(_turn, messages))


def _parsed(cell: str) -> object:
    """Read JSON, or the Python that pandas writes for a list in a CSV file. None if neither."""
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        try:
            return ast.literal_eval(_NUMPY_GAP.sub(",", cell.strip()))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return None


def _are_messages(values: Sequence[object]) -> bool:
    messages = [value for value in values if isinstance(value, dict) and _role(value)]
    has_content = any(key in message for message in messages for key in _CONTENT_KEYS)
    return has_content and len(messages) == len(values)


def _first(record: Mapping[str, Any], keys: Sequence[str]) -> object:
    return next((record[key] for key in keys if record.get(key) is not None), None)


def _role(message: Mapping[str, Any]) -> str:
    role = _first(message, _ROLE_KEYS)
    return role.strip() if isinstance(role, str) else ""


def _turn(message: Mapping[str, Any]) -> Turn:
    """JSON that is sent to a tool, or comes from one, is not text."""
    written, text = _role(message), _text(_first(message, _CONTENT_KEYS))
    role = _ROLES.get(written.lower(), written)
    is_tools = role == "tool" or written.lower() in _CALLS
    is_json = is_tools and text.lstrip().startswith(("{", "[")) and _parsed(text) is not None
    return Turn(role, "" if is_json else text)


def _text(content: object) -> str:
    """Of a list of parts, only the text: no image, sound or call of a tool."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(_text, content)))
    if isinstance(content, dict):
        return _text(_first(content, ("text", "parts")))
    return as_text(content)
