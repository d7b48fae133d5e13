"""Labels as tools and spreadsheets write them: missing ones, numbers, and several to a row."""

import ast
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from ..tables.table import Table, name_rows
from .item_set import Item

JOINER = " · "
"""Stands between a row's labels, if it has several."""
_MISSING = {"#n/a", "n/a", "nan", "null", "<na>", "#na", "#null!", "#value!", "#ref!"}
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0+")
_SEPARATOR = re.compile(r"(?<=\w) ?[#|;,] ?(?=\w)")
_YES, _NO = {"1", "1.0", "true", "yes"}, {"0", "0.0", "false", "no", ""}


def _listed(cell: str) -> list[str]:
    """A list in JSON or Python, or Label Studio's {"choices": [...]}, or else one label."""
    if cell.startswith(("[", "{")):
        with suppress(ValueError, SyntaxError, KeyError, TypeError, RecursionError, MemoryError):
            value = ast.literal_eval(cell)
            parts = value["choices"] if isinstance(value, dict) else value
            return [str(part).strip() for part in parts if isinstance(part, str | int | float)]
    return [cell] if cell else []


def _missing_among(labels: Collection[str]) -> set[str]:
    """NA is North America among other codes, and -1 is a class unless they count up from 0."""
    missing = {label for label in labels if label.casefold() in _MISSING}
    others = set(labels) - missing - {"NA", "None", "-1"}
    if others and not all(re.fullmatch("[A-Z]{2,5}", label) for label in others):
        missing.add("NA")
    if others and all(map(str.isdecimal, others)):
        missing |= {"None"} | ({"-1"} if "0" in others and others - {"0", "1"} else set())
    return missing & set(labels)


def read_labels(items: Sequence[Item]) -> tuple[tuple[Item, ...], list[str]]:
    """Give each item its labels in one spelling, and note what was changed."""
    cells = Counter(item.label for item in items)
    listed = {cell: _listed(cell) for cell in cells}
    # "a#b" is two labels only if one of them also stands alone: "Food, drink" is one.
    parts = {cell: _SEPARATOR.split(cell) for cell, own in listed.items() if own == [cell]}
    if any(len(own) > 1 and not cells.keys().isdisjoint(own) for own in parts.values()):
        listed |= {cell: own for cell, own in parts.items() if not _WHOLE_NUMBER.fullmatch(cell)}
    counts: Counter[str] = Counter()
    for cell, own in listed.items():
        own[:] = (whole[1] if (whole := _WHOLE_NUMBER.fullmatch(one)) else one for one in own)
        counts.update(dict.fromkeys(own, cells[cell]))

    missing, commonest, spelling = _missing_among(counts), dict[str, str](), {}
    for label, _ in counts.most_common():  # Case, width and a final full stop make no difference.
        plain = re.sub(r"(?<=\w\w)\.$", "", unicodedata.normalize("NFKC", label).casefold())
        spelling[label] = commonest.setdefault(plain, label).replace(JOINER, JOINER.strip())
    kept = {
        cell: {spelling[one] for one in own if one not in missing} for cell, own in listed.items()
    }
    notes = [f'The label "{a}" is read as "{b}".' for a, b in spelling.items() if a != b]
    if missing:
        rows = sum(counts[label] for label in missing)
        notes.append(f"Read as no label, in {rows:,} rows: {', '.join(sorted(missing))}.")
    if several := sum(cells[cell] for cell, own in kept.items() if len(own) > 1):
        notes.append(f"Rows with several labels: {several:,}.")
    joined = {cell: JOINER.join(sorted(own)) for cell, own in kept.items()}
    return tuple(replace(item, label=joined[item.label]) for item in items), notes


def one_hot_labels(others: Sequence[Mapping[str, str]]) -> list[str] | None:
    """Each row's labels, if two or more of a table's other columns only say yes or no."""
    headings = dict.fromkeys(heading for row in others for heading in row)
    values = {name: {row.get(name, "").casefold() for row in others} for name in headings}
    flags = [name for name, own in values.items() if own <= _YES | _NO and own & _YES]
    if len(flags) < 2:
        return None
    return [str([n for n in flags if row.get(n, "").casefold() in _YES]) for row in others]


def notes_on_missing_labels(items: Sequence[Item], table: Table, were_chosen: bool) -> list[str]:
    """Name the rows with no label. If none has one, and no columns `were_chosen`, offer some."""
    unlabelled = [item.row for item in items if not item.label]
    if 0 < len(unlabelled) < len(items):
        return [f"{name_rows(unlabelled)}: no label, so left out of the scores."]
    spare = [name for name in table.headings if name and name not in table.used.values()]
    if unlabelled and spare and not were_chosen:
        return [f"No column is read as the label. Choose one if it is: {', '.join(spare)}."]
    return []
