"""Charts for a phone. A wide plot is drawn narrower there, so that its text need not shrink."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_NARROW_PIXELS, _NARROW_LETTERS = 380, 64
_is_narrow = ContextVar("is_narrow", default=False)


@contextmanager
def for_screen(is_narrow: bool) -> Iterator[None]:
    """Applies to the charts that this thread builds, so each visitor gets their own."""
    before = _is_narrow.set(is_narrow)
    try:
        yield
    finally:
        _is_narrow.reset(before)


def is_narrow() -> bool:
    return _is_narrow.get()


def fitted(width: int) -> int:
    return min(width, _NARROW_PIXELS) if is_narrow() else width


def wrapped(subtitle: str) -> str | list[str]:
    """A subtitle that is wider than its plot would widen the whole chart."""
    return textwrap.wrap(subtitle, _NARROW_LETTERS) if is_narrow() else subtitle
