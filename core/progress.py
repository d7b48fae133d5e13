"""How a study reports its progress, whether to a terminal, a job or a Python caller."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the units done, and the units in all (0 when unknown)."""


class Cancelled(Exception):
    """Raised by a job's `Progress` to stop its run. A note on it says what work was saved."""


@contextmanager
def saving_if_stopped(save: Callable[[], str]) -> Iterator[None]:
    """Wrap a progress report, which may stop the run. `save` keeps the work and describes it."""
    try:
        yield
    except (Exception, KeyboardInterrupt) as stop:
        stop.add_note(save())
        raise


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""


def about(subject: str, progress: Progress) -> Progress:
    """Add a subject, such as a model's name, to each stage that is reported."""
    return lambda stage, done, total: progress(f"{stage}: {subject}", done, total)


def duration(seconds: float) -> str:
    """Write an estimated time in round figures, such as "5 min"."""
    if seconds < 90:
        return f"{max(5, 5 * round(seconds / 5))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def file_size(size: int) -> str:
    """Write a number of bytes, such as "1.5 MB"."""
    if size < 2**20:
        return f"{math.ceil(size / 2**10):,} kB"
    return f"{size / 2**20:,.1f} MB" if size < 2**30 else f"{size / 2**30:,.1f} GB"
