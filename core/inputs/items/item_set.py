"""What the Layers studies give a model to read: words in context, whole texts, or tokens."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...arrays import Integers
from ...errors import LayerscopeError, LimitError
from ...hashing import digest
from ..tables.table import Row, Table
from ..text import duplicates

UNITS = ("word", "text", "token")
MIN_ITEMS = 3
MAX_ROWS, MAX_BYTES, MAX_CONTEXT = 100_000, 200 * 2**20, 100_000
LABEL_HEADINGS = (
    *("label", "topic", "class", "category", "etiquette", "theme", "thema"),
    *("categorie", "kategorie", "classe", "klasse", "sujet", "labels"),
)


@dataclass(frozen=True)
class Item:
    """One use of a word, written `context[start:end]`. `label` and `source` may be empty.

    A whole text is its `context`, from start to end, and `word` is its opening.
    """

    row: int
    word: str
    context: str
    start: int
    end: int
    label: str = ""
    source: str = ""


@dataclass(frozen=True)
class Skipped:
    row: int
    reason: str


@dataclass(frozen=True)
class Link:
    """A `row` of a table that gives a score to two texts, by their own rows among the items."""

    row: int
    first: int
    second: int
    score: float


@dataclass(frozen=True)
class ItemSet:
    """Items of one of the `UNITS`. `metadata` has each row's other columns, by row and heading.

    `unread` counts the rows of a long table that `read_rows` did not draw. `corpus_copies` says
    how many documents were grouped in the corpus that tokens were drawn from. The `task` of
    retrieval or of pairs has `links`. `columns` are those that were chosen, or were guessed,
    and `used` has every role's, however it was found.
    """

    name: str
    items: tuple[Item, ...]
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()
    description: str = ""
    headings: tuple[str, ...] = ()
    metadata: Mapping[int, Mapping[str, str]] = field(default_factory=dict, compare=False)
    unit: str = "word"
    unread: int = 0
    corpus_copies: tuple[str, ...] = ()
    task: str = "labels"
    links: tuple[Link, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict, compare=False)
    used: Mapping[str, str] = field(default_factory=dict, compare=False)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the rows, the same in every file format.

        It covers the reasons for skipped rows, so rewording a reason changes result ids.
        """
        parts = (self.items, self.skipped, *([self.links] if self.links else []))
        return digest(*([tuple(vars(one).values()) for one in part] for part in parts))

    @cached_property
    def groups(self) -> Integers:
        """For each item, the place of the first of those that it is a copy of, or else its own."""
        if self.unit == "text":
            return duplicates.groups(item.context for item in self.items)
        return duplicates.groups_of_uses([(i.context, i.start, i.end) for i in self.items])

    def counted_as(self, kept: Sequence[Item]) -> Integers:
        """For each of some of the items, the row of the one among them that stands for its group.

        That is the first with the group's label. Where copies differ in their labels, one is drawn:
        a file is often sorted by label, so the first would favour one class.
        """
        group_of = dict(zip((item.row for item in self.items), self.groups.tolist(), strict=True))
        drawn = (kept[at] for at in np.random.default_rng(0).permutation(len(kept)))
        labels = {group_of[item.row]: item.label for item in drawn if item.label}
        rows: dict[int, int] = {}
        for item in kept:
            if item.label == labels.get(group := group_of[item.row], ""):
                rows.setdefault(group, item.row)
        return np.array([rows[group_of[item.row]] for item in kept], int)

    def one_of_each(self, kept: Sequence[Item]) -> list[Item]:
        """Of some of the items, those that stand for their groups."""
        rows = self.counted_as(kept)
        return [item for item, row in zip(kept, rows, strict=True) if item.row == row]

    @cached_property
    def link_groups(self) -> Integers:
        """For each link, a number that it shares with those whose first texts are copies of its."""
        return duplicates.groups(self.items[link.first - 1].context for link in self.links)

    def notes_on_copies(self) -> list[str]:
        if self.links:
            first = np.unique([link.first for link in self.links], return_index=True)[1]
            noun = "query text" if self.task == "retrieval" else "first text"
            return duplicates.notes_on(self.link_groups[first], noun)
        notes = duplicates.notes_on(self.groups, "token" if self.unit == "token" else "row")
        pairs = {(g, i.label) for g, i in zip(self.groups, self.items, strict=True) if i.label}
        if mixed := sum(count > 1 for count in Counter(group for group, _ in pairs).values()):
            notes.append(
                f"Groups of copies whose labels differ, so that one was drawn at random: {mixed:,}."
            )
        return [*self.corpus_copies, *notes]

    def sampled(self, size: int | None, seed: int) -> "ItemSet":
        """Keep so many random items, in their order. With no size, or too few, keep them all."""
        if size is None or size >= len(self.items):
            return self
        kept = np.sort(np.random.default_rng(seed).permutation(len(self.items))[:size])
        note = f"A random {size:,} of the {len(self.items) + self.unread:,} rows are used."
        return replace(self, items=tuple(self.items[at] for at in kept), notes=(*self.notes, note))


class TooManyRowsError(LimitError):
    """A table is past `MAX_ROWS`, and no sample was asked for."""


def read_rows(table: Table, name: str, seed: int | None) -> tuple[list[Row], int]:
    """Return a table's rows in order, and how many are left unread.

    With a `seed`, a table past the limit gives that many random rows, by reservoir sampling.
    Fillers are counted apart, since a spreadsheet may save a million of them after its last row.
    """
    rows: list[Row] = []
    fillers: list[Row] = []
    count, generator = 0, random.Random(seed)
    for row in table.every_row:
        if row.is_filler:
            if len(fillers) < MAX_ROWS:
                fillers.append(row)
            continue
        if seed is None and MAX_ROWS in (count, len(fillers)):
            raise TooManyRowsError(
                f"{name} is past the limit of {MAX_ROWS:,} rows. Say how many to draw at random.",
                sample=10_000,
            )
        count += 1
        if count <= MAX_ROWS:
            rows.append(row)
        elif (at := generator.randrange(count)) < MAX_ROWS:
            rows[at] = row
    if count > MAX_ROWS:
        table.notes.append(
            f"{name} has {count:,} rows. A random {MAX_ROWS:,} are checked, and a sample is drawn "
            "from those."
        )
    if len(fillers) == MAX_ROWS:
        table.notes.append(f"{name}: only the first {MAX_ROWS:,} empty rows are counted.")
    return sorted([*rows, *fillers], key=lambda row: row.number), count - len(rows)


class UnusableRowError(Exception):
    """Its message is the reason for skipping the row."""


def as_items(rows: Iterable[Row], read: Callable[[Row], Item]) -> tuple[list[Item], list[Skipped]]:
    items, skipped = [], []
    for row in rows:
        try:
            if row.problem:
                raise UnusableRowError(row.problem)
            if (
                max(len(row.cells.get(role, "")) for role in ("word", "context", "text"))
                > MAX_CONTEXT
            ):
                raise UnusableRowError(
                    f"it is past the limit of {MAX_CONTEXT:,} characters. Shorten it."
                )
            items.append(read(row))
        except UnusableRowError as error:
            skipped.append(Skipped(row.number, str(error)))
    return items, skipped


def require_enough(name: str, items: Sequence[Item], skipped: Sequence[Skipped]) -> None:
    distinct = len({(item.context, item.start, item.end) for item in items})
    if distinct < MIN_ITEMS:
        advice = f"Row {skipped[0].row}: {skipped[0].reason}" if skipped else "Add more rows."
        raise LayerscopeError(
            f"{name}: comparing layers needs at least {MIN_ITEMS} different usable rows, and it "
            f"has {distinct} ({len(skipped)} skipped). {advice}"
        )
