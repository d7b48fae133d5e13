"""Read a table whose rows are conversations: a chat log, or instructions with their replies."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ...tables import chats
from ...tables.columns import Choices, Columns, fold
from ...tables.text_columns import TEXT_HEADINGS
from ...text.documents import Document, Turn

ROLE = "role"
"""The variable for whose turn it is."""
_HEADINGS = {
    chats.MESSAGES: ("messages", "conversations", "conversation", "chat", "dialogue", "dialog"),
    "system": ("system", "systemprompt", "systemmessage"),
    "user": ("instruction", "prompt", "question", "query", "problem", "user", "human", "input"),
    "input": ("input", "context"),
    "assistant": ("output", "response", "completion", "answer", "assistant", "solution", "reply"),
}
_CHAT, _INSTRUCTIONS = ("system", chats.MESSAGES), ("system", "user", "input", "assistant")
LOG = Columns({chats.MESSAGES: (chats.MESSAGES,)}, required=(chats.MESSAGES,))


def chosen_layout(chosen: Choices) -> Columns | None:
    """The layout that the user asks for, if any of their choices is a conversation's role."""
    if not any(chosen.get(role) for role in chats.COLUMN_ROLES):
        return None
    return _layout(_CHAT if chats.MESSAGES in chosen else _INSTRUCTIONS, chosen)


def log_layout(headings: Sequence[str], text: str | None) -> Columns | None:
    """The layout of a chat log, if a heading suggests one. `text` is the user's text column."""
    found = _named([chats.MESSAGES], [text] if text else headings)
    return _layout(_CHAT, found) if found else None


def instruction_layout(headings: Sequence[str]) -> Columns | None:
    """The layout of a table with a prompt and a reply in each row, if its headings are those."""
    found = _named(("user", "assistant"), headings)
    if len(found) < 2:
        return None
    # Beside a text column, headings such as "user" and "reply" are more likely to describe it.
    has_text = any(fold(one) in TEXT_HEADINGS and fold(one) != "context" for one in headings)
    is_certain = fold(found["user"]) in ("instruction", "prompt")
    return _layout(_INSTRUCTIONS, found) if is_certain or not has_text else None


def _named(roles: Sequence[str], headings: Sequence[str]) -> dict[str, str]:
    """Give each role the first of its headings that the table has."""
    present, found = {fold(heading): heading for heading in headings}, {}
    for role in roles:
        if name := next((name for name in _HEADINGS[role] if name in present), None):
            found[role] = present[name]
    return found


def _layout(roles: Sequence[str], chosen: Choices) -> Columns:
    required = [role for role in roles if role not in ("system", "input")]
    return Columns({role: _HEADINGS[role] for role in roles}, required).with_choices(chosen)


def turns_of(cells: dict[str, str]) -> list[Turn] | None:
    """A row's turns, or None if its messages cannot be read. The input follows the instruction."""
    turns: list[Turn] = []
    for role in ("system", chats.MESSAGES, "user", "assistant"):
        cell = cells.get(role, "").strip()
        if (listed := chats.turns_in(cell)) is not None:
            turns += listed
        elif role == "user":
            turns.append(Turn(role, f"{cell}\n\n{cells.get('input', '').strip()}"))
        elif role != chats.MESSAGES:
            turns.append(Turn(role, cell))
        elif cell:
            return None
    return [turn for turn in turns if turn.content.strip()]


def documents(
    name: str, turns: Sequence[Turn], metadata: dict[str, str], divide_by: str | None
) -> Iterator[Document]:
    """Yield the conversation whole or, divided by role, each run of turns with the same role."""
    if divide_by != ROLE:
        yield Document.of_turns(name, turns, metadata)
        return
    for number, (role, own) in enumerate(groupby(turns, lambda turn: turn.role), start=1):
        yield Document.of_turns(f"{name}, turn {number}", own, metadata | {ROLE: role})
