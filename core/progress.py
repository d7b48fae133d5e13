"""How a study reports its progress, whether to a terminal, a job or a Python caller."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the units done, and the units in all (0 when unknown)."""


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""


def duration(seconds: float) -> str:
    """Write an estimated time in round figures, such as "5 min"."""
    if seconds < 90:
        return f"{max(5, 5 * round(seconds / 5))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
