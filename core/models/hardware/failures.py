"""Telling the user why a device or a library failed. Importing this module needs no torch."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ...errors import LayerscopeError

# Only CUDA's allocator has an error type of its own. MPS, the CUDA driver and its libraries raise
# a plain RuntimeError, as MPS does for one tensor that is larger than it allows.
_OUT_OF_MEMORY = re.compile(r"out of memory|OutOfMemory|_ALLOC_FAILED|Invalid buffer size")
_skipped_devices: ContextVar[list[str]] = ContextVar("skipped_devices")
_log = logging.getLogger(__name__)


def first_line(error: Exception) -> str:
    """The start of an error's message, without a full stop, to quote in one of ours."""
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:300].rstrip(". ")


def is_out_of_memory(error: Exception) -> bool:
    """Whether a GPU has run out of memory."""
    return isinstance(error, RuntimeError) and bool(_OUT_OF_MEMORY.search(repr(error)))


@contextmanager
def if_out_of_memory(message: str) -> Iterator[None]:
    """Within this context, a GPU that runs out of memory is reported with `message`."""
    try:
        yield
    except RuntimeError as error:
        if is_out_of_memory(error):
            raise LayerscopeError(message) from None
        raise


def report_skipped_devices(reasons: list[str]) -> None:
    """Warn once of each device that was skipped, and keep the reason for the result's notes."""
    noted = _skipped_devices.get([])
    for reason in reasons:
        if reason not in noted:
            _log.warning("%s", reason)
            noted.append(reason)


@contextmanager
def recording_skipped_devices(notes: list[str]) -> Iterator[None]:
    """Within this context, add to `notes` why any device was skipped."""
    token = _skipped_devices.set(notes)
    try:
        yield
    finally:
        _skipped_devices.reset(token)
