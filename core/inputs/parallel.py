"""Read parallel text: find each split's files, and hold out a dev or test set if it has none."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ..errors import LayerscopeError
from ..hashing import digest
from . import files, tables
from .columns import Choices
from .files import InputFile
from .parallel_formats import MAX_BYTES, Pair, Split, read_split

SPLITS = ("train", "dev", "test")
MIN_TO_SPLIT, MAX_HELD_OUT = 10, 1000
_SEED = 0
_STEMS = {"train": "train|training", "dev": "dev|val|valid|validation", "test": "test|tst"}
_IWSLT_STEMS = {"train": r"train\.tags", "dev": r".*\.dev2010", "test": r".*\.tst2010"}
_BILINGUAL = (*tables.SUFFIXES, ".tmx")


@dataclass(frozen=True, eq=False)
class ParallelText:
    """Sentence pairs by split. `dropped` counts the pairs with an empty side.

    `is_directed` is true if the files do not name their languages, so the pair cannot be reversed.
    """

    name: str
    splits: dict[str, list[Pair]]
    dropped: dict[str, int]
    notes: tuple[str, ...] = ()
    description: str = ""
    headings: tuple[str, ...] = ()
    is_directed: bool = False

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
    path: Path, source: str, target: str, columns: Choices | None = None
) -> ParallelText:
    """Read a folder, a zip, a table, a TMX file, or either of two line-aligned files."""
    with files.list_files(path, MAX_BYTES, deep=False) as listed:
        if path.is_file() and path.suffix.lower() != ".zip":
            found = {"train": _aligned_files(path, source, target) or listed}
        else:
            found = _by_split(listed, path.name, source, target)
        parts = {
            split: read_split(own, source, target, columns or {}) for split, own in found.items()
        }
    splits = {split: part.pairs for split, part in parts.items()}
    notes = [note for part in parts.values() for note in part.notes]
    if missing := [split for split in SPLITS if split not in parts]:
        splits |= _hold_out(splits["train"], missing, path.name)
        sizes = " and ".join(f"{len(splits[split]):,} for {split}" for split in missing)
        notes.append(f"Pairs drawn from the training text, with a fixed seed: {sizes}.")
        used = {file.name for own in found.values() for file in own}
        if unused := [file.name for file in listed if file.name not in used]:
            notes.append(f"Not read: {', '.join(unused[:12])}{' and more' * (len(unused) > 12)}.")
    return ParallelText(
        path.resolve().name,
        {split: splits[split] for split in SPLITS},
        {split: parts.get(split, Split([])).dropped for split in SPLITS},
        tuple(dict.fromkeys(notes)),
        "; ".join(dict.fromkeys(part.format for part in parts.values())),
        parts["train"].headings,
        any(part.is_directed for part in parts.values()),
    )


def _hold_out(pairs: list[Pair], splits: Sequence[str], name: str) -> dict[str, list[Pair]]:
    """Hold out up to a tenth for each split, preferring unique sentences so that none leaks."""
    if len(pairs) < MIN_TO_SPLIT:
        raise LayerscopeError(
            f"{name} has {len(pairs)} pairs and no {splits[0]} set. Drawing one needs at least "
            f"{MIN_TO_SPLIT} pairs, and a meaningful result needs many thousands. Add more."
        )
    sources, targets = (Counter(pair[side] for pair in pairs) for side in (0, 1))
    repeated = np.array([sources[one] > 1 or targets[other] > 1 for one, other in pairs])
    order = np.lexsort([np.random.default_rng(_SEED).random(len(pairs)), repeated])
    size = min(MAX_HELD_OUT, len(pairs) // 10)
    places = np.split(order, [size * (n + 1) for n in range(len(splits))])
    return {
        split: [pairs[at] for at in np.sort(own)]
        for split, own in zip([*splits, "train"], places, strict=True)
    }


def _side(language: str) -> str:
    """Return a pattern for the end of the name of one language's file."""
    return rf"{re.escape(language)}(\.txt)?"


def _aligned_files(path: Path, source: str, target: str) -> list[InputFile]:
    for language in (source, target):
        ending = rf"(.*[._-]|){re.escape(language)}((\.txt)?(\.gz|\.xz|\.bz2)?)"
        if named := re.fullmatch(ending, path.name, re.I):
            sides = [path.with_name(named[1] + code + named[2]) for code in (source, target)]
            if all(side.is_file() for side in sides):
                return [InputFile.at(side, MAX_BYTES) for side in sides]
    return []


def _only(listed: Sequence[InputFile], pattern: str, what: str) -> InputFile | None:
    """Find the file whose name matches, if there is one. Two matches are an error."""
    found = [file for file in listed if re.fullmatch(pattern, file.plain_name, re.I)]
    if len(found) > 1:
        raise LayerscopeError(
            f"Both {found[0].name} and {found[1].name} could be {what}. Keep one."
        )
    return found[0] if found else None


def find_split(
    listed: Sequence[InputFile], split: str, source: str, target: str
) -> list[InputFile | None]:
    """Find the split's source file and target file, with None for one that is missing."""
    stem, what = _STEMS[split], f"the {split} set"
    loose = rf"(?!.*\.tags\.)(.*[._-])?({stem})([._-].*|\d.*)?[._-]"

    def of(language: str) -> InputFile | None:
        own, there, back = map(re.escape, (language, f"{source}-{target}", f"{target}-{source}"))
        patterns = (
            rf"({stem})\.{_side(language)}",
            rf"{_IWSLT_STEMS[split]}\.{there}\.{own}(\.xml)?",
            rf"{_IWSLT_STEMS[split]}\.{back}\.{own}(\.xml)?",
            loose + _side(language),
        )
        return next(filter(None, (_only(listed, pattern, what) for pattern in patterns)), None)

    return [of(source), of(target)]


def _by_split(
    listed: Sequence[InputFile], name: str, source: str, target: str
) -> dict[str, list[InputFile]]:
    holds = ", ".join(file.name for file in listed[:12]) or "nothing"
    bilingual = [file for file in listed if file.suffix in _BILINGUAL]
    found: dict[str, list[InputFile]] = {}
    for split in SPLITS[::-1]:
        sides = find_split(listed, split, source, target)
        table = (
            None
            if any(sides)
            else _only(bilingual, rf"(.*[._-])?({_STEMS[split]})[\d._-].*", f"the {split} set")
        )
        if split == "train" and not any(sides) and not table:
            rest = [file for file in listed if not any(file in own for own in found.values())]
            sides = [_only(rest, f"(.*[._-])?{_side(one)}", "the text") for one in (source, target)]
            if not any(sides):
                tabled = [file for file in rest if file in bilingual or len(rest) == 1]
                table = _only(tabled, ".*", "the text")
        if table or all(sides):
            found[split] = [table] if table else list(filter(None, sides))
        elif any(sides) or split == "train":
            raise LayerscopeError(
                f"{name} has no {split}.{target if sides[0] else source}; it holds {holds}. Give "
                "a file for each language, ending in the language's code; or a table, or TMX."
            )
    return {split: found[split] for split in SPLITS if split in found}
