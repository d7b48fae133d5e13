"""What `takeaways.embed_table` needs of a ranking: a table's items, and an embedder."""

import logging
from dataclasses import replace
from pathlib import Path

from ...inputs import catalogue
from ...inputs.columns import Choices, UnclearColumnsError, fold
from ...inputs.items import ItemSet, Skipped
from ...inputs.units import ItemSource
from ...progress import Progress, silent
from .result import RankingResult

_log = logging.getLogger(__name__)
embedder = RankingResult.embedder


def read_table(
    result: RankingResult,
    table: str | Path,
    columns: Choices,
    encoding: str | None,
    progress: Progress = silent,
) -> ItemSet:
    """Read a table to embed, with every row that comes before its last one accounted for."""
    if catalogue.entry_for(table):
        return ItemSource(table, result.unit).load(progress)

    def read(chosen: Choices) -> ItemSet:
        # A label is not needed, so two columns that could be one must not get in the way.
        return catalogue.load_table(table, progress, {**chosen, "label": ""}, encoding, result.unit)

    try:
        found = read(columns or getattr(result.repeat_settings, "columns", None) or {})
    except UnclearColumnsError as error:
        # Without the ranking's columns, only a table that leaves nothing to guess will do.
        is_plain = result.unit in map(fold, error.headings) or str(table).endswith(".txt")
        if columns or not is_plain:
            raise
        found = read({})
    _log.info("%s is read as %s.", found.name, found.description)
    blank = (row for row in found.blank_rows if row < found.items[-1].row)
    skipped = [*found.skipped, *(Skipped(row, "it is empty.") for row in blank)]
    return replace(found, skipped=tuple(sorted(skipped, key=lambda one: one.row)))
