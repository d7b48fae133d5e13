"""Data that a Python program gives in place of a file.

It is kept as an upload is, so that its result can be repeated, exported and deleted like any other.
"""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from ..errors import LayerscopeError
from .reading.uploads import keep_upload

Data: TypeAlias = str | Path | pd.DataFrame | Iterable[Any]
"""Paths or a catalogue name; a DataFrame or a `datasets.Dataset`; or a list of texts or of rows."""
_FILE_NAME = re.compile(r"([/~.]|[A-Za-z]:\\).*|.*\.\w{2,7}")


def _is_path(value: object) -> bool:
    """A name that only looks like a file's counts too, so that a slip in it is reported."""
    if not isinstance(value, str):
        return isinstance(value, Path)
    return bool(_FILE_NAME.fullmatch(value)) or os.path.lexists(value)


def names_files(data: object) -> bool:
    if isinstance(data, list | tuple):
        is_one_name = len(data) == 1 and isinstance(data[0], str) and len(data[0].split()) < 2
        return is_one_name or all(map(_is_path, data))
    return data is None or isinstance(data, str | Path)


def as_table(data: Any, roles: Sequence[str]) -> pd.DataFrame:
    """Texts go in a column "text". `roles` head the columns of rows that are tuples."""
    if isinstance(data, pd.DataFrame):
        return data.reset_index() if data.index.name and data.index.name not in data else data
    if hasattr(data, "features") and hasattr(data, "to_dict"):  # A Dataset numbers its classes.
        table, classes = pd.DataFrame(data.to_dict()), data.features.items()
        named = {n: dict(enumerate(kind.names)) for n, kind in classes if hasattr(kind, "names")}
        return table.assign(**{name: table[name].map(names) for name, names in named.items()})
    if isinstance(data, Mapping) and any(hasattr(part, "features") for part in data.values()):
        raise LayerscopeError(f"Give one split of the data set: {', '.join(data)}.")
    try:
        rows = data if isinstance(data, Mapping) else list(data)
        if not isinstance(rows, Mapping) and all(map(pd.api.types.is_scalar, rows)):
            return pd.DataFrame({"text": rows})
        table = pd.DataFrame(rows)
    except (TypeError, ValueError) as error:
        raise LayerscopeError(
            f"A {type(data).__name__} cannot be read as a table ({error}). Give a path, a "
            "DataFrame, a Dataset, or a list of texts."
        ) from None
    return table.rename(columns=dict(enumerate(roles)))


def as_file(data: Any, roles: Sequence[str] = ()) -> Any:
    """Paths and names are left as they are. Row N of the file is row N of the data, from 1."""
    if names_files(data):
        return data
    table = as_table(data, roles)
    if table.empty or table.columns.has_duplicates:
        raise LayerscopeError("The table is empty, or two of its columns have the same name.")
    lines = table.to_json(orient="records", lines=True, date_format="iso", default_handler=str)
    return keep_upload("data.jsonl", lines.encode())
