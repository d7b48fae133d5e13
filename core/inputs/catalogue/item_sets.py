"""Load words or texts from a file, or by name: the starter set, or one built from public data."""

import json
import re
import tomllib
from dataclasses import astuple, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from ... import environment
from ...errors import LayerscopeError
from ...hashing import digest
from ...progress import Progress, silent
from ...store import atomic
from ..items.item_set import Item, ItemSet
from ..items.texts import read_texts
from ..items.words import read_words
from ..tables.columns import Choices
from . import downloads
from .downloads import SourceFile

# Increase this when a rule selects different words, so that sets built earlier are not reused.
_RULES_VERSION = 1
_FOLDER = "word-sets"

_SOURCES = {
    r"wordnet:(\d+)-n:definition": r"WordNet's definition of noun sense \1",
    r"wordnet:(\d+)-n:example-(\d+)": r"WordNet's example \2 for noun sense \1",
    r"semcor:(.+):(\d+)": r"sentence \2 of SemCor's text \1",
    r"yahoo:([^:]+):(\d+)": r"sentence \2 of Yahoo! Answers question \1",
    r"yahoo:([^:]+)": r"Yahoo! Answers question \1",
}


@dataclass(frozen=True)
class Entry:
    name: str
    description: str
    credit: str
    sources: tuple[SourceFile, ...]
    rule: dict[str, Any]
    unit: str

    @property
    def ships(self) -> bool:
        """Whether the set, with its sentences, is included in the project and needs no download."""
        return not self.sources


@cache
def entries() -> dict[str, Entry]:
    catalogue = tomllib.loads((environment.DATA / "catalogue.toml").read_text("utf-8"))
    topics = tomllib.loads((environment.DATA / "topics.toml").read_text("utf-8"))
    found = {}
    for name, entry in catalogue["words"].items():
        files = [file for source in entry["sources"] for file in catalogue["sources"][source]]
        sources = downloads.source_files(files)
        rule = entry["rule"]
        if rule["kind"] == "wordnet":
            rule["topics"] = {topic: topics[topic] for topic in rule["sizes"]}
        unit = entry.get("unit", "word")
        found[name] = Entry(name, entry["description"], entry["credit"], sources, rule, unit)
    return found


def entry_for(words: str | Path) -> Entry | None:
    """Look up a catalogue name. A path such as `./starter` means a file, and gives None."""
    return entries().get(words) if isinstance(words, str) else None


def load_table(
    words: str | Path,
    progress: Progress = silent,
    columns: Choices | None = None,
    encoding: str | None = None,
    unit: str = "word",
    seed: int | None = None,
) -> ItemSet:
    """Read the file at a path as rows of `unit`, or get a named set, building it if needed.

    A file past the limit of rows needs a `seed`, with which some are drawn.
    """
    if entry := entry_for(words):
        return built(entry) or _build(entry, progress)
    path = Path(words).expanduser()
    if not path.exists():
        raise LayerscopeError(
            f"{words}: there is no such file. Give the path of a table, or a catalogue name: "
            f"{', '.join(entries())}."
        )
    return (read_texts if unit == "text" else read_words)(path, columns, encoding, seed)


def built(entry: Entry) -> ItemSet | None:
    """Return the set if it is included or already built, otherwise None."""
    if entry.ships:
        shipped = read_words(environment.DATA / entry.rule["file"])
        return replace(shipped, name=entry.name, description=entry.description)
    try:
        rows = json.loads((environment.home() / _FOLDER / _file_name(entry)).read_bytes())
        words = tuple(Item(*row) for row in rows)
    except (OSError, ValueError, TypeError):
        return None
    return ItemSet(entry.name, words, description=entry.description, unit=entry.unit)


def _file_name(entry: Entry) -> str:
    key = digest(_RULES_VERSION, entry.rule, [source.checksums for source in entry.sources])
    return f"{entry.name}-{key[:12]}.json"


def _build(entry: Entry, progress: Progress) -> ItemSet:
    from .word_rules import build

    folder = environment.writable_folder(_FOLDER)
    files = downloads.fetch_all(entry.sources, progress)
    progress(f"Building {entry.name}", 0, 0)
    words = build(entry.rule, files)
    atomic.write_json(folder / _file_name(entry), [astuple(word) for word in words])
    return ItemSet(entry.name, words, description=entry.description, unit=entry.unit)


def source_in_words(source: str) -> str:
    """Spell out the `source` that a rule gave to an item."""
    for pattern, words in _SOURCES.items():
        if found := re.fullmatch(pattern, source):
            return found.expand(words)
    return source
