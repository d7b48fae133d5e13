"""What an export holds, in the same form for every study."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from ..charts.figure import Figure


@dataclass(frozen=True)
class Section:
    """One screen's worth, at its default settings. `table` is small enough to print."""

    title: str
    sentences: Sequence[str]
    figures: Sequence[Figure] = field(default_factory=tuple)
    table: pd.DataFrame | None = None


def figures_in(sections: Sequence[Section]) -> dict[str, Figure]:
    return {figure.name: figure for section in sections for figure in section.figures}
