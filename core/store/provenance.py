"""The part of a manifest that records how, when and with what a result was computed."""

import platform
import re
import shlex
import time
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from importlib import metadata
from typing import Any

from .. import __version__


def provenance(
    arguments: Sequence[str], libraries: Iterable[str], device: str, started: float
) -> dict[str, Any]:
    """`arguments` follow `layerscope` in the command; `started` is from `time.monotonic`."""
    versions = {"layerscope": __version__, "python": platform.python_version()}
    return {
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "seconds": round(time.monotonic() - started, 1),
        "device": device,
        "command": command_line(arguments),
        "versions": versions | {name: metadata.version(name) for name in libraries},
    }


def command_line(arguments: Sequence[str]) -> str:
    return " ".join(_quote(word) for word in ["layerscope", *arguments])


def split_command(command: str) -> list[str]:
    """The words of a recorded command. Only one from Windows has a " or a backslash unquoted."""
    if re.match(r"""[^']*["\\]""", command):
        return [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', command)]
    return shlex.split(command)


def _quote(word: str) -> str:
    if platform.system() == "Windows":
        return word if re.fullmatch(r"[\w./:\\-]+", word) else f'"{word}"'
    return shlex.quote(word)
