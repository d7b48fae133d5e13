"""A view: what a screen shows of a result, and equally a section of its exported report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from ..figures.figure import Figure


@dataclass(frozen=True)
class View:
    """`lead` stands above the figures. `warnings`, `notes` and a small `table` follow them.

    A report includes the `table`. A screen draws it itself, with its own column formats.
    """

    title: str
    lead: Sequence[str] = ()
    figures: Sequence[Figure] = ()
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()
    table: pd.DataFrame | None = None


def figures_in(views: Iterable[View]) -> dict[str, Figure]:
    """The views' figures by name. Of several with the same name, the first is kept."""
    found: dict[str, Figure] = {}
    for view in views:
        for figure in view.figures:
            found.setdefault(figure.name, figure)
    return found


def combine(views: Sequence[View]) -> View:
    """Join the views of one screen under several choices, with each sentence and figure once."""
    return View(
        views[0].title,
        list(dict.fromkeys(sentence for view in views for sentence in view.lead)),
        list(figures_in(views).values()),
        list(dict.fromkeys(sentence for view in views for sentence in view.warnings)),
        list(dict.fromkeys(sentence for view in views for sentence in view.notes)),
        views[0].table,
    )
