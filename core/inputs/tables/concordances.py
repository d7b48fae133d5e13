"""Read KWIC exports, whose rows have a left context, a node word and a right context."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from ..text.tokens import needs_space
from .columns import Columns, fold
from .table import Row

# The headings of AntConc, Sketch Engine, CQPweb, #LancsBox, TXM, quanteda and their like.
COLUMNS = Columns(
    {
        "left": (
            *("left", "leftcontext", "contextleft", "contextbefore", "before", "pre"),
            *("gauche", "contextegauche", "links", "linkerkontext"),
        ),
        "node": (
            *("node", "kwic", "hit", "keyword", "match", "queryitem", "searchterm", "word"),
            *("center", "centre", "pivot", "treffer", "term", "nodeword"),
        ),
        "right": (
            *("right", "rightcontext", "contextright", "contextafter", "after", "post"),
            *("droit", "droite", "contextedroit", "rechts", "rechterkontext"),
        ),
    },
    required=("left", "node", "right"),
)
# Concordancers show where sentences and documents end, and CQPweb puts the node in <<< >>>.
_MARKS = re.compile(r"</?(?:s|p|g|doc|text|coll)(?: [^<>]*)?/?>|<<<|>>>")
_NEIGHBOUR = re.compile(r"(.+?)[\s_]*[(\[]?([-+−–])\s*(\d{1,2})[)\]]?")


def neighbours(headings: Iterable[str]) -> dict[str, int]:
    """Find columns such as match-2 and match+1, each with its distance from the node, in order."""
    found = {
        heading: int(parts[3]) if parts[2] == "+" else -int(parts[3])
        for heading in headings
        if (parts := _NEIGHBOUR.fullmatch(heading[:50]))
        and fold(parts[1]) in COLUMNS.headings["node"]
    }
    return dict(sorted(found.items(), key=lambda pair: pair[1]))


def _joined(*parts: str) -> str:
    return reduce(lambda text, part: text + " " * needs_space(text, part) + part, parts, "")


def _plain(cell: str) -> str:
    return " ".join(_MARKS.sub(" ", cell).split())


def as_word_row(row: Row) -> Row:
    """Join the parts into a context, and give the node's offset in it."""
    if row.problem:
        return row
    left, node, right = (_plain(row.cells.get(role, "")) for role in COLUMNS.required)
    near = neighbours(row.others)
    before = _joined(*(_plain(row.others[name]) for name, at in near.items() if at < 0))
    after = _joined(*(_plain(row.others[name]) for name, at in near.items() if at > 0))
    # Some exports have these columns only to sort by, and the same words in the contexts.
    if not (_joined(*left.split()).endswith(before) and _joined(*right.split()).startswith(after)):
        left, right = _joined(left, before), _joined(after, right)
    start = len(_joined(left, node)) - len(node)
    context = _joined(left, node) + " " * needs_space(node, right) + right
    cells = {"word": node, "context": context, "start": str(start)}
    others = {name: value for name, value in row.others.items() if name not in near}
    return replace(row, cells=cells | {"label": row.cells.get("label", "")}, others=others)
