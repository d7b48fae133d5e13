"""What every result's manifest.json holds. Each study adds facts of its own beside these keys."""

from typing import Any, NotRequired, TypedDict


class Input(TypedDict):
    """Where a result's text came from: one `source` or several `sources`, as names or paths."""

    name: str
    in_catalogue: bool
    hash: str
    source: NotRequired[str]
    sources: NotRequired[list[str]]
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
    study: str
    title: str
    name: NotRequired[str]  # Given by the user, and shown in place of the title.
    featured: NotRequired[bool]  # In a gallery: the result that its study's screens open on.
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
