"""Which items move most between two models, judged by their similarities to the others."""

import numpy as np

from ..arrays import Arrays, Floats
from .standardising import Standardisation, unit_length

_MOST_COMPARED, _ROWS_AT_ONCE = 2000, 1000


def movement(first: Floats, second: Floats) -> Arrays:
    """From two (items, width): how far each `moved`, and its nearest other `before` and `after`.

    That is 1 less the correlation between its cosines with the other items in the two, so 0 is no
    change. The vectors are standardised, or a few large dimensions would decide.
    """
    count = len(first)
    others = np.linspace(0, count - 1, min(count, _MOST_COMPARED)).astype(int)
    points = [Standardisation.fitted_to(unit_length(own)).embed(own) for own in (first, second)]
    parts = []
    for rows in np.array_split(np.arange(count), 1 + count // _ROWS_AT_ONCE):
        is_self = rows[:, None] == others
        cosines = [np.ma.array(own[rows] @ own[others].T, mask=is_self) for own in points]
        one, other = (unit_length((own - own.mean(axis=1)[:, None]).filled(0)) for own in cosines)
        parts.append(
            [1 - (one * other).sum(axis=1), *(others[own.argmax(axis=1)] for own in cosines)]
        )
    return dict(
        zip(
            ("moved", "before", "after"), map(np.concatenate, zip(*parts, strict=True)), strict=True
        )
    )
