"""The named inputs that data/catalogue.toml lists."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from ... import environment
from ...errors import LayerscopeError
from ...store.manifest import Input
from .corpus_rules import SPOKEN_RULES
from .downloads import SourceFile, source_files

TABLES = ("word", "text")
"""The kinds of entry that are tables of items. data/catalogue.toml lists the others."""
SPOKEN = "spoken"


@dataclass(frozen=True)
class Entry:
    """A named input, with the fields that data/catalogue.toml describes.

    `part` says which of it is wanted: a play's `SPOKEN` text, or a language pair such as de-en.
    """

    name: str
    kind: str
    description: str
    credit: str
    sources: tuple[SourceFile, ...]
    rule: dict[str, Any] = field(default_factory=dict)
    language: str = ""
    variables: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    languages: Sequence[str] = ()
    pairs: Sequence[str] = ()
    part: str = ""

    @property
    def ships(self) -> bool:
        """Whether it is included in the project, with its text, and needs no download."""
        return not self.sources


@cache
def entries() -> dict[str, Entry]:
    listed = tomllib.loads((environment.DATA / "catalogue.toml").read_text("utf-8"))
    topics = tomllib.loads((environment.DATA / "topics.toml").read_text("utf-8"))
    found = {}
    for name, fields in listed["entries"].items():
        groups = [group for source in fields.pop("sources") for group in listed["sources"][source]]
        found[name] = entry = Entry(name, sources=source_files(groups), **fields)
        if entry.rule.get("kind") == "wordnet":
            entry.rule["topics"] = {topic: topics[topic] for topic in entry.rule["sizes"]}
    return found


def names_of(*kinds: str) -> list[str]:
    return [name for name, entry in entries().items() if entry.kind in kinds]


def entry_for(named: object, *kinds: str) -> Entry | None:
    """Look up a name among these kinds. A path such as `./starter` is a file, and gives None."""
    return entries()[named] if isinstance(named, str) and named in names_of(*kinds) else None


def corpus_entry(sources: Sequence[str | Path], spoken_only: bool = False) -> Entry | None:
    """The same for a corpus, which may be several paths."""
    entry = next(filter(None, (entry_for(source, "corpus") for source in sources)), None)
    if entry and len(sources) > 1:
        raise LayerscopeError(
            f'"{entry.name}" is a whole corpus, and cannot be mixed with others. Run each by '
            f"itself, or write ./{entry.name} for a folder of that name."
        )
    if entry and spoken_only and entry.name not in SPOKEN_RULES:
        raise LayerscopeError(f"{entry.name} has no speakers or stage directions to leave out.")
    return replace(entry, part=SPOKEN) if entry and spoken_only else entry


def recorded_entry(source: Input) -> Entry | None:
    """The entry that a stored result was computed on, or None for the user's own files."""
    if not source["in_catalogue"]:
        return None
    return entries().get(source["sources"][0] if "sources" in source else source["source"])
