"""What every result's manifest.json holds. Each study adds facts of its own beside these keys."""

import platform
import re
import shlex
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib import metadata
from typing import Any, NotRequired, TypedDict

from .. import __version__

_LIBRARIES = "torch transformers tokenizers numpy scipy scikit-learn sentencepiece sacrebleu"


class Input(TypedDict):
    """Where a result's text came from: one `source` or several `sources`, as names or paths."""

    name: str
    in_catalogue: bool
    hash: str
    source: NotRequired[str]
    sources: NotRequired[list[str]]
    variables: NotRequired[str]  # The path of a table of file names.
    further_documents: NotRequired[str]  # The path of a file of them, for a search.
    test_table: NotRequired[str]  # The path of the user's own test.
    description: NotRequired[str]  # Its format, and the columns that were read.
    notes: NotRequired[list[str]]  # Those of the result's notes that may quote the input.
    copies: NotRequired[list[str]]  # Those that say how many copies were grouped. They quote none.
    words: NotRequired[int]
    tokens: NotRequired[int]
    types: NotRequired[int]
    documents: NotRequired[int]


class SkippedRow(TypedDict):
    row: int
    reason: str


class Manifest(TypedDict):
    format: int
    id: str
    key: NotRequired[str]  # A hash of the content and settings that decide all that it holds.
    study: str
    title: str
    name: NotRequired[str]  # Given by the user, and shown in place of the title.
    labels: NotRequired[dict[str, str]]  # The user's names for things in it, such as clusters.
    featured: NotRequired[bool]  # In a gallery: the result that its study's screens open on.
    published: NotRequired[bool]  # A copy that holds only what its study allows.
    outdated: NotRequired[list[str]]  # What was wrong with the method. `migrate` writes these.
    input: Input
    skipped: NotRequired[list[SkippedRow]]
    cells: NotRequired[list[dict[str, Any]]]  # Models trained in turn, each with a `status`.
    settings: dict[str, Any]
    notes: list[str]
    created: str
    seconds: float
    device: str
    command: str
    versions: dict[str, str]
    files: dict[str, str]  # Each file's SHA-256.


def provenance(arguments: Sequence[str], device: str, started: float) -> dict[str, Any]:
    """Record how a run was made. `arguments` follow `layerscope`; `started` is `monotonic()`."""
    versions = {"layerscope": __version__, "python": platform.python_version()}
    return {
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "seconds": round(time.monotonic() - started, 1),
        "device": device,
        "command": command_line(arguments),
        "versions": versions | {name: metadata.version(name) for name in _LIBRARIES.split()},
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
