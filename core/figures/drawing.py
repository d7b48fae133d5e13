"""Drawing figures for a server, whose memory must come back.

vl-convert keeps all that it ever takes. So it runs in a process of its own, which ends with the
download, and only one download is made at a time.
"""

import base64
import re
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from .. import memory
from ..errors import LayerscopeError
from . import converting
from .figure import Figure

_Made = TypeVar("_Made")
_TURN = threading.Lock()
_MAX_SECONDS = 150
_ABOUT_MARK = re.compile(
    rb' aria-label="[^"]*"(?= role="graphics-symbol" aria-roledescription="(?!axis|legend|title))'
)


def in_turn(make: Callable[[], _Made]) -> _Made:
    """Call `make` once no other download is being made, with as much memory free as can be."""
    with _TURN:
        try:
            return make()
        finally:
            memory.give_back()


def images(figures: Sequence[Figure], image_format: str) -> list[bytes]:
    """The same files as `Figure.image` gives. Call it `in_turn`."""
    svgs = _convert((figure.json_for_export().encode() for figure in figures), "svg")
    # In a second process, so that the memory of the two steps does not add up.
    return svgs if image_format == "svg" else _convert(svgs, image_format)


def _convert(inputs: Iterable[bytes], image_format: str) -> list[bytes]:
    requests = b"".join(base64.b64encode(one) + b"\n" for one in inputs)
    memory.give_back()
    try:
        done = subprocess.run(
            [sys.executable, "-P", converting.__file__, image_format],
            input=requests,
            capture_output=True,
            timeout=_MAX_SECONDS,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.TimeoutExpired:
        raise LayerscopeError("Drawing took too long. Use layerscope export instead.") from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip()[-500:] or "it may be out of memory"
        raise LayerscopeError(f"The figure could not be drawn: {cause}")
    return list(map(base64.b64decode, done.stdout.splitlines()))


def image(figure: Figure, image_format: str) -> bytes:
    content = in_turn(lambda: images([figure], image_format)[0])
    return without_hidden_text(content) if image_format == "svg" else content


def without_hidden_text(svg: bytes) -> bytes:
    """Take out what Vega notes of each mark, such as its sentence, where nobody would look."""
    return _ABOUT_MARK.sub(b"", svg)
