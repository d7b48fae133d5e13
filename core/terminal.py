"""What the commands print: results on standard output, all else on standard error."""

import json
import logging
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from typing import TextIO

from .progress import Progress

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _write(lines: Iterable[str], stream: TextIO) -> None:
    """Print lines, with a ? for control characters and any that the console cannot encode."""
    encoding = stream.encoding or "utf-8"
    for line in lines:
        shown = _CONTROL.sub("?", line).encode(encoding, "replace").decode(encoding)
        print(shown, file=stream, flush=True)


def warn(lines: Iterable[str]) -> None:
    _write(lines, sys.stderr)


def answer(report: Mapping[str, object], lines: Iterable[str], as_json: bool) -> None:
    """Print a command's result: `report` for a program, or `lines` for a person."""
    _write([json.dumps(report, allow_nan=False)] if as_json else lines, sys.stdout)


class _OnStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn([record.getMessage()])


@contextmanager
def messages_on_stderr() -> Iterator[None]:
    """Print what Layerscope logs, which includes a run's estimates as well as its warnings."""
    logger, handler = logging.getLogger(__package__), _OnStderr()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(logging.NOTSET)


@contextmanager
def progress_on_stderr() -> Iterator[Progress]:
    """Show a progress bar, or a line for each stage in a log. Other prints go to stderr too."""
    from rich import progress as bars
    from rich.console import Console

    display = bars.Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    tasks: dict[str, bars.TaskID] = {}

    def report(stage: str, done: int, total: int) -> None:
        if stage not in tasks:
            for task in tasks.values():
                display.update(task, visible=False)
            tasks[stage] = display.add_task(stage, total=total or None)
            if not display.live.is_started:
                warn([f"{stage}..."])
        display.update(tasks[stage], completed=done, visible=True)

    if sys.stderr.isatty():
        display.start()
    try:
        with redirect_stdout(sys.stderr), messages_on_stderr():
            yield report
    finally:
        if display.live.is_started:
            display.stop()
