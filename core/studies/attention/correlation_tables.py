"""Several corpora's correlations in one table, with what the paper prints."""

from collections.abc import Mapping

import pandas as pd

from ...papers import published
from .result import SOURCES, AttentionResult
from .settings import WINDOWS

PAPER = "The paper, on its own edition"


def long_table(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """`corpus`, `source`, `window` and `r`, from each corpus's `correlations`."""
    parts = [
        table.rename(columns=SOURCES)
        .reset_index()
        .melt("window", var_name="source", value_name="r")
        .assign(corpus=name)
        for name, table in tables.items()
    ]
    return pd.concat(parts, ignore_index=True)[["corpus", "source", "window", "r"]]


def with_published(result: AttentionResult, table: pd.DataFrame) -> pd.DataFrame:
    """Adds a column if the paper studies this corpus. `table` must be of Pearson r, both sides."""
    entry, printed = result.catalogue_entry, published()["attention"]["pearson"]
    if result.model or entry is None or entry.name not in printed:
        return table
    return table.assign(**{PAPER: pd.Series(printed[entry.name], WINDOWS) / 100})


def wide_table(long: pd.DataFrame) -> pd.DataFrame:
    """As the paper prints it: r x 100, a column for each window."""
    rows = long.assign(r=long["r"] * 100).groupby(["corpus", "source"], sort=False)["r"].agg(list)
    columns = [f"Window {window}" for window in WINDOWS]
    return pd.DataFrame(rows.tolist(), rows.index, columns).reset_index()
