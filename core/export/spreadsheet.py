"""Tables as CSV that a spreadsheet opens with accents intact, and without running any formula."""

import re

import pandas as pd
from pandas.api.types import is_string_dtype

# Signs alone, such as a dash between words, are not a formula.
_FORMULA = re.compile(r"[\t\r]|[=+\-@]+[^=+\-@]")


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def to_csv(table: pd.DataFrame, labelled: bool = False) -> bytes:
    """Write a table as CSV. Text that looks like a formula gets a leading apostrophe.

    A word's `start` and `end` then move with its `context`. If `labelled`, the index is the first
    column.
    """
    safe = table.apply(
        lambda column: column if column.dtype.kind in "biuf" else column.map(_as_text)
    )
    if {"context", "start", "end"} <= set(table.columns) and is_string_dtype(table["context"]):
        is_longer = (safe["context"].str.len() > table["context"].str.len()).to_numpy()
        safe = safe.assign(start=safe["start"] + is_longer, end=safe["end"] + is_longer)
    safe = safe.rename(index=_as_text, columns=_as_text)
    return safe.to_csv(index=labelled, lineterminator="\n").encode("utf-8-sig")
