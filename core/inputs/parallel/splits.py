"""Read parallel text: find each split's files, and hold out a dev or test set if it has none."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from ...arrays import Integers
from ...errors import LayerscopeError
from ...hashing import digest
from ..reading import files, uploads
from ..reading.decoding import encoding_notes
from ..tables.columns import Choices
from ..text import duplicates
from ..text.restoring import restore
from . import file_names
from .formats import MAX_BYTES, Pair, read_split

SPLITS = ("train", "dev", "test")
MIN_TO_SPLIT, MAX_HELD_OUT = 10, 1000
_SEED = 0
_MOST_SEARCHED = 100_000
"""Among more pairs, near copies would take minutes to find, so only exact ones are grouped."""


@dataclass(frozen=True, eq=False)
class ParallelText:
    """Sentence pairs by split. `dropped` counts the pairs with an empty side.

    `is_directed` is true if the files do not name their languages, so the pair cannot be reversed.
    `headings` are a table's columns. Where the files' names have no language codes, they are those
    names instead, and it `lists_files`. `used` says which was read as each language.
    """

    name: str
    splits: dict[str, list[Pair]]
    dropped: dict[str, int]
    notes: tuple[str, ...] = ()
    description: str = ""
    headings: tuple[str, ...] = ()
    is_directed: bool = False
    used: Choices = field(default_factory=dict)
    lists_files: bool = False

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.splits)

    @cached_property
    def counts(self) -> dict[str, int]:
        return {split: len(pairs) for split, pairs in self.splits.items()}

    @cached_property
    def test_in_training(self) -> int:
        """The number of test pairs that also occur in the training set."""
        seen = set(self.splits["test"]).intersection(self.splits["train"])
        return sum(pair in seen for pair in self.splits["test"])


def read_parallel(
    path: Path,
    source: str,
    target: str,
    columns: Choices | None = None,
    encoding: str | None = None,
) -> ParallelText:
    """Read a folder, a zip, a table, a TMX file, or either of two line-aligned files.

    `columns` may give each language a table's column, or the name of a file in the folder or zip.
    """
    columns = columns or {}
    with files.list_files(path, MAX_BYTES, encoding=encoding) as listed:
        if path.is_file() and path.suffix.lower() != ".zip":
            found = file_names.beside(path, listed[0], source, target)
        else:
            found = file_names.find_splits(listed, path, source, target, columns)
        parts = {
            split: read_split(own, source, target, columns) for split, own in found.splits.items()
        }
    splits, restored = restore({split: part.pairs for split, part in parts.items()}, source, target)
    notes = [
        *encoding_notes(text for part in parts.values() for text in part.texts),
        *found.notes,
        *(note for part in parts.values() for note in part.notes),
        *restored,
    ]
    if missing := [split for split in SPLITS if split not in parts]:
        groups = _groups(splits["train"])
        splits |= _hold_out(splits["train"], groups, missing, uploads.name_of(path))
        notes += duplicates.notes_on(groups, "pair")
        sizes = " and ".join(f"{len(splits[split]):,} for {split}" for split in missing)
        notes.append(f"Pairs drawn from the training text, with a fixed seed: {sizes}.")
        if unused := found.unused:
            notes.append(f"Not read: {', '.join(unused[:12])}{' and more' * (len(unused) > 12)}.")
    trained_on = [file.name for file in found.splits["train"].files]
    return ParallelText(
        uploads.name_of(path),
        {split: splits[split] for split in SPLITS},
        {split: parts[split].dropped if split in parts else 0 for split in SPLITS},
        tuple(dict.fromkeys(notes)),
        "; ".join(dict.fromkeys(part.format for part in parts.values())),
        parts["train"].headings or found.choices,
        any(part.is_directed for part in parts.values()),
        dict(zip((source, target), trained_on, strict=True))
        if found.choices
        else parts["train"].used,
        bool(found.choices),
    )


def _groups(pairs: list[Pair]) -> Integers:
    """Number the groups of pairs that are linked by a copy of a sentence, in either language."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = len(pairs)
    sides = (np.array([pair[side] for pair in pairs], object) for side in (0, 1))
    sources, targets = (
        duplicates.groups(own) if count <= _MOST_SEARCHED else pd.factorize(own)[0] for own in sides
    )
    links = coo_array((np.ones(count, bool), (sources, count + targets)), (2 * count, 2 * count))
    return connected_components(links, directed=False)[1][sources]


def _hold_out(
    pairs: list[Pair], groups: Integers, splits: Sequence[str], name: str
) -> dict[str, list[Pair]]:
    """Hold out about a tenth for each split, in whole groups, the smallest first."""
    if len(pairs) < MIN_TO_SPLIT:
        raise LayerscopeError(
            f"{name} has {len(pairs)} pairs and no {splits[0]} set. Drawing one needs at least "
            f"{MIN_TO_SPLIT} pairs, and a meaningful result needs many thousands. Add more."
        )
    draws = np.random.default_rng(_SEED).random(len(pairs))
    _, first, groups, sizes = np.unique(groups, True, True, True)
    order = np.lexsort([draws[first][groups], sizes[groups]])
    ends = np.flatnonzero(np.diff(groups[order])) + 1
    if len(sizes) <= len(splits):
        raise LayerscopeError(
            f"{name} has no {splits[0]} set, and too few different pairs to draw one: nearly all "
            "repeat another's sentence. Add different pairs, or give dev and test files."
        )
    size = min(MAX_HELD_OUT, len(pairs) // 10)
    cuts = [0]
    for later in reversed(range(len(splits))):  # Each later split, and training, is left a group.
        cuts.append(ends[min(int(ends.searchsorted(cuts[-1] + size)), len(ends) - 1 - later)])
    return {
        split: [pairs[at] for at in np.sort(own)]
        for split, own in zip([*splits, "train"], np.split(order, cuts[1:]), strict=True)
    }
