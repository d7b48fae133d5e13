"""What `takeaways.embed_table` needs of a ranking: a table's items, and an embedder."""

import logging
from dataclasses import fields, replace
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import LimitError
from ...inputs.catalogue.entries import TABLES, entry_for
from ...inputs.items.item_set import MAX_ROWS, Item, ItemSet, Skipped, TooManyRowsError
from ...inputs.loading import load_table
from ...inputs.tables.columns import Choices, UnclearColumnsError, fold
from ...inputs.tables.table import name_rows
from ...inputs.units import ItemSource
from ...progress import Progress, silent

if TYPE_CHECKING:
    from .embedder import Embedder
    from .result import RankingResult

_log = logging.getLogger(__name__)


def embedder(result: "RankingResult", choice: int, precision: str | None) -> "Embedder":
    return result.embedder(choice, precision)


def read_table(
    result: "RankingResult",
    table: str | Path,
    columns: Choices,
    encoding: str | None,
    progress: Progress = silent,
) -> ItemSet:
    """Read a table to embed, in which every row is either an item or skipped.

    The ranking's own id stands for the rows that it holds.
    """
    if table == result.id and "context" in result.words:
        held = result.words[[field.name for field in fields(Item)]].to_numpy().tolist()
        skipped = (Skipped(**row) for row in result.manifest["skipped"])
        return ItemSet(result.id, tuple(starmap(Item, held)), tuple(skipped), unit=result.unit)
    if entry_for(table, *TABLES):
        return ItemSource(table, result.unit).load(progress)

    def read(chosen: Choices) -> ItemSet:
        # A label is not needed, so two columns that could be one must not get in the way.
        unlabelled = {**chosen, "label": ""}
        try:
            return load_table(table, progress, unlabelled, encoding, result.unit)
        except TooManyRowsError:
            raise LimitError(
                f"{Path(table).name} is past the limit of {MAX_ROWS:,} rows. Split it, and embed "
                "each part."
            ) from None

    try:
        found = read(columns or getattr(result.repeat_settings, "columns", None) or {})
    except UnclearColumnsError as error:
        # Without the ranking's columns, only a table that leaves nothing to guess will do.
        is_plain = result.unit in map(fold, error.headings) or str(table).endswith(".txt")
        if columns or not is_plain:
            raise
        found = read({})
    rows = {one.row for one in found.items} | {one.row for one in found.skipped}
    first, last = min(rows), max(rows)
    _log.info(
        "%s is read as %s. The vectors are those of rows %s to %s.",
        *(found.name, found.description, first, last),
    )
    notes = list(found.notes)
    if blank := [row for row in range(first, last) if row not in rows]:
        notes.append(
            f"{name_rows(blank)}: a blank line is no row, as in pandas, so it gets no vector and "
            "the later ones move up. To keep its place, write it with its separators, or as {} in "
            "JSON Lines."
        )
    for note in notes:
        _log.warning("%s", note)
    return replace(found, notes=tuple(notes))
