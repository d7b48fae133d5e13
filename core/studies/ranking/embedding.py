"""What `takeaways.embed_table` needs of a ranking: a table's items, and an embedder."""

import logging
from contextlib import suppress
from dataclasses import fields, replace
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import LayerscopeError, LimitError
from ...inputs.catalogue.entries import TABLES, entry_for
from ...inputs.items.item_set import MAX_BYTES, MAX_ROWS, Item, ItemSet, Skipped, TooManyRowsError
from ...inputs.loading import load_table
from ...inputs.reading.files import InputFile
from ...inputs.tables.columns import Choices, Columns, UnclearColumnsError, fold
from ...inputs.tables.table import name_rows
from ...inputs.tables.table import read_table as open_table
from ...inputs.tasks.layouts import RETRIEVAL
from ...inputs.units import ItemSource
from ...progress import Progress, silent

if TYPE_CHECKING:
    from .embedder import Embedder
    from .result import RankingResult

ROLES = RETRIEVAL.required
_log = logging.getLogger(__name__)


def embedder(result: "RankingResult", choice: int, precision: str | None) -> "Embedder":
    return result.embedder(choice, precision)


def in_role(item_set: ItemSet, role: str | None) -> ItemSet:
    """Mark texts as the queries or as the documents of a search."""
    if role is None:
        return item_set
    if role not in ROLES:
        raise LayerscopeError(f'The role "{role}" is unknown. Choose from: {", ".join(ROLES)}.')
    items = tuple(replace(item, label=role) for item in item_set.items)
    return replace(item_set, items=items, task="retrieval")


def read_table(
    result: "RankingResult",
    table: str | Path,
    columns: Choices,
    encoding: str | None,
    role: str | None = None,
    progress: Progress = silent,
) -> ItemSet:
    """Read a table to embed, in which every row is either an item or skipped.

    The ranking's own id stands for the rows that it holds: for a search, those in the `role`.
    """
    if role and result.task != "retrieval":
        raise LayerscopeError(f"{result.id} ranked no search, so its texts have no role.")
    if table == result.id and "context" in (held := result.readable_words()):
        if result.task == "retrieval":
            held = held[held["label"] == (role := role or "document")]
        items = starmap(Item, held[[field.name for field in fields(Item)]].to_numpy().tolist())
        skipped = (Skipped(**row) for row in result.manifest["skipped"] if result.task == "labels")
        return in_role(ItemSet(result.id, tuple(items), tuple(skipped), unit=result.unit), role)
    ranked = getattr(result.repeat_settings, "columns", None) or {}
    if result.task != "labels":
        ranked = {"text": ranked[role]} if role in ranked else {}
    if role and not columns and not ranked:
        with suppress(LayerscopeError):
            file = InputFile.at(Path(table).expanduser(), MAX_BYTES, encoding=encoding)
            columns = open_table(file, Columns({"text": RETRIEVAL.headings[role]}, ("text",))).used
    return in_role(_read(result, table, columns, ranked, encoding, progress), role)


def _read(
    result: "RankingResult",
    table: str | Path,
    columns: Choices,
    ranked: Choices,
    encoding: str | None,
    progress: Progress,
) -> ItemSet:
    """The `columns` that are asked for come before those that were `ranked`."""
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
        found = read(columns or ranked)
    except UnclearColumnsError as error:
        # Without the ranking's columns, only a table that leaves nothing to guess will do.
        is_plain = result.unit in map(fold, error.headings) or str(table).endswith(".txt")
        is_plain |= result.task != "labels" and len(error.headings) == 1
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
