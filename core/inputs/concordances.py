"""Read KWIC exports, whose rows have a left context, a node word and a right context."""

import re
from dataclasses import replace

from .columns import Columns
from .tables import Row
from .tokens import needs_space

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


def as_word_row(row: Row) -> Row:
    """Join the three parts into a context, and give the node's offset in it."""
    if row.problem:
        return row
    left, node, right = (
        " ".join(_MARKS.sub(" ", row.cells[role]).split()) for role in COLUMNS.required
    )
    before = left + " " if needs_space(left, node) else left
    after = " " + right if needs_space(node, right) else right
    cells = {"word": node, "context": before + node + after, "start": str(len(before))}
    return replace(row, cells=cells | {"label": row.cells.get("label", "")})
