"""Several corpora's correlations in one table, with those that Vanni et al. report."""

from collections.abc import Mapping

import pandas as pd

from ....measures.association import MEASURES
from ....papers import published
from ..result import SOURCES, AttentionResult
from ..settings import WINDOWS

PUBLISHED = "The paper, on its own edition"  # As the exported tables have it.
_PUBLISHED_LABEL = "Vanni et al., on their edition"
WINDOW_COLUMNS = [f"Window {window}" for window in WINDOWS]


def long_table(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """`corpus`, `source`, `window` and `r`, from each corpus's `correlations`."""
    rows = [
        (name, SOURCES.get(str(source), source), window, r)
        for name, table in tables.items()
        for source, by_window in table.to_dict().items()
        for window, r in by_window.items()
    ]
    return pd.DataFrame(rows, columns=["corpus", "source", "window", "r"])


def with_published(result: AttentionResult, table: pd.DataFrame) -> pd.DataFrame:
    """Add the published figures, if any, to a table of Pearson r with counts on both sides."""
    entry, printed = result.catalogue_entry, published()["attention"]["pearson"]
    if result.model or entry is None or entry.name not in printed:
        return table
    return table.assign(**{PUBLISHED: pd.Series(printed[entry.name], WINDOWS) / 100})


def wide_table(long: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Lay the table out as Vanni et al. do: r x 100, with a column for each window."""
    shown = long.assign(r=long["r"] * 100).replace({"source": {PUBLISHED: _PUBLISHED_LABEL}})
    rows = shown.groupby(["corpus", "source"], sort=False)["r"].agg(list)
    table = pd.DataFrame(rows.tolist(), rows.index, WINDOW_COLUMNS)
    return table.reset_index(names=["Corpus", f"{MEASURES[measure]} × 100"])
