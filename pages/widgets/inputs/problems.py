"""What stands between a form and its Start button. An error is shown beside its own field."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import streamlit as st

from core.errors import LayerscopeError, describe_os_error

from ..page import frame, text

_T = TypeVar("_T")


def place_for(**labels: str) -> None:
    """Show here the errors that these settings put right. A folded one's label goes before each."""
    place = st.container()
    places = frame.this_run().setdefault("places", {})
    places |= {setting: (place, label) for setting, label in labels.items()}


def found() -> list[str]:
    """What the user must still do, in the order in which it was noticed."""
    return frame.this_run().setdefault("problems", [])


def need(step: str) -> None:
    """Keep Start off until the user takes a step, such as "choose a file"."""
    found().append(step)


@contextmanager
def about(setting: str) -> Iterator[None]:
    """An error that names no setting belongs to this one."""
    try:
        yield
    except LayerscopeError as error:
        error.remedy = error.remedy or {setting: None}
        raise


def checked(read: Callable[[], _T]) -> _T | None:
    """Give what `read` does, or else show its error and give None."""
    places = frame.this_run().setdefault("places", {})
    try:
        return read()
    except LayerscopeError as error:
        message, named = str(error), [places[name] for name in error.remedy if name in places]
    except OSError as error:
        message, named = describe_os_error(error), []
    place, label = named[0] if named else (st.container(), "")
    with place:
        text.callout(f"{label}: {message}" if label else message, "error")
    need("put right the error above")
    return None
