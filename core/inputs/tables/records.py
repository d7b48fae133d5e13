"""Read the formats whose rows name their own fields: JSON Lines, a JSON list and Parquet."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ...errors import LayerscopeError, LimitError
from ..reading.decoding import TextFile
from ..reading.files import InputFile, too_large
from . import chats

JSON_LINES = (".jsonl", ".ndjson")
MAX_JSON_BYTES = 200 * 2**20
_NEXT_VALUE = re.compile(r"[]}][ \t]*[\r\n]\s*[\[{]")
Records = Iterator[tuple[int, dict[str, Any] | None]]
"""Each record with its number from 1, or None in place of one that is not an object."""


def is_parquet(file: InputFile) -> bool:
    return file.starts_with(b"PAR1\x15")


def is_json(text: TextFile) -> bool:
    return text.file.suffix in (*JSON_LINES, ".json") or bool(
        re.match(r'\{|\[\s*\{\s*"', text.head)
    )


def from_json(text: TextFile, as_chats: bool) -> tuple[str, Records]:
    """The format's name and the records, of JSON Lines or of one JSON value.

    With `as_chats`, a list of messages is one record, and not one for each message.
    """
    is_one_value = text.head.startswith("[") or text.file.suffix == ".json"
    if not is_one_value or _NEXT_VALUE.search(text.head):
        return "JSON Lines", _json_lines(text)
    try:
        return "JSON", _json_list(json.loads(text.read(MAX_JSON_BYTES)), text.name, as_chats)
    except LimitError as error:
        raise LimitError(f"{error} JSON Lines, with one object a line, may be larger.") from None
    except (ValueError, RecursionError) as error:
        if str(error).startswith("Extra data"):  # The first line was too long for `head`.
            return "JSON Lines", _json_lines(text)
        raise LayerscopeError(
            f"{text.name}: the JSON is broken or cut short ({error}). Fix it, or export it again."
        ) from None


def _json_lines(text: TextFile) -> Records:
    for number, line in enumerate(text.lines(), start=1):
        if line.strip():
            try:
                yield number, _record(json.loads(line))
            except (ValueError, RecursionError):
                yield number, None


def _json_list(content: object, name: str, as_chats: bool) -> Records:
    """Read a list of objects or of texts, which may be wrapped, as in {"data": [...]}."""
    items = _items(content) if isinstance(content, dict) else content
    if not isinstance(items, list):
        raise LayerscopeError(f"{name} holds no list. Give a list with an object for each row.")
    if as_chats and chats.is_conversation(items):
        wrapper = content if isinstance(content, dict) else {}
        items = [{k: v for k, v in wrapper.items() if v is not items} | {chats.MESSAGES: items}]
    for number, item in enumerate(items, start=1):
        yield number, {"text": item} if isinstance(item, str) else _record(item)


def _items(content: dict[str, Any]) -> list[Any]:
    """Find the rows in a JSON object: its one list of objects, its data or columns, or itself."""
    values = list(content.values())
    lists = [v for v in values if isinstance(v, list) and v and isinstance(v[0], dict)]
    if len(lists) == 1:
        return lists[0]
    if isinstance(rows := content.get("data"), list) and rows:
        if isinstance(rows[0], dict):
            return rows
        names = content.get("columns")
        if isinstance(names, list) and all(isinstance(row, list) for row in rows):
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]  # pandas' split.
    if values and all(isinstance(v, list) and len(v) == len(values[0]) for v in values):
        return [dict(zip(content, row, strict=True)) for row in zip(*values, strict=True)]
    if values and all(isinstance(v, dict) for v in values):
        if all(key.isdecimal() for key in values[0]):  # What pandas writes by default.
            return [{name: content[name].get(key) for name in content} for key in values[0]]
        return values
    return [content]


def parquet(file: InputFile) -> Records:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        table = ParquetFile(pyarrow.BufferReader(file.content()))
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        if sum(group.total_byte_size for group in groups) > file.limit:
            raise too_large(file.name, file.limit)
        rows = (row for batch in table.iter_batches(1024) for row in batch.to_pylist())
        yield from enumerate(map(_record, rows), start=1)
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError):
        raise LayerscopeError(
            f"{file.name} is not a whole Parquet file. Export it again."
        ) from None


def _choices(annotations: list[Any]) -> list[str]:
    """The labels in the first of a Label Studio task's annotations that was not cancelled."""
    done = (one for one in annotations if isinstance(one, dict) and not one.get("was_cancelled"))
    results = next(done, {}).get("result") or []
    return [label for one in results for label in one.get("value", {}).get("choices", [])]


def _record(value: object) -> dict[str, Any] | None:
    if chats.is_conversation(value):
        return {chats.MESSAGES: value}
    if isinstance(value, list) and len(value) == 2 and isinstance(value[0], str):
        return {"text": value[0], "label": value[1]}
    if not isinstance(value, dict):
        return None
    if isinstance(value.get("data"), dict) and isinstance(value.get("annotations"), list):
        return value["data"] | {"label": _choices(value["annotations"])}
    # The Hugging Face hub keeps parallel text as {"translation": {"de": ..., "en": ...}}.
    inner = value.get("translation")
    return inner if isinstance(inner, dict) else value
