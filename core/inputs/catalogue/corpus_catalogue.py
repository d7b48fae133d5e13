"""Load a corpus by its catalogue name, or from the user's files."""

import tomllib
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np

from ... import environment
from ...errors import LayerscopeError
from ...hashing import digest
from ...progress import Progress, silent
from ...store import atomic
from ...store.manifest import Input
from ...store.stored import encode
from ..corpora import building
from ..corpora.corpus import Corpus
from ..tables.columns import Choices
from ..text import duplicates
from . import downloads
from .corpus_rules import RULES, SPOKEN_RULES
from .downloads import SourceFile

# Increase this when the rules or the tokeniser change, so that earlier builds are not reused.
_RULES_VERSION = 4
_FOLDER = "corpora"


@dataclass(frozen=True)
class CorpusEntry:
    """`variables` gives, for each variable, the names of the documents that have each value."""

    name: str
    description: str
    credit: str
    sources: tuple[SourceFile, ...]
    language: str = ""
    variables: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    spoken_only: bool = False

    @property
    def file_name(self) -> str:
        key = digest(
            _RULES_VERSION, self.spoken_only, [source.checksums for source in self.sources]
        )
        return f"{self.name}-{key[:12]}.npz"

    def with_variables(self, corpus: Corpus) -> Corpus:
        metadata = {}
        for variable, groups in self.variables.items():
            values = {name: value for value, names in groups.items() for name in names}
            metadata[variable] = [values.get(name, "") for name in corpus.documents]
        return replace(corpus, metadata=metadata, language=self.language)


@cache
def entries() -> dict[str, CorpusEntry]:
    listed = tomllib.loads((environment.DATA / "corpora.toml").read_text("utf-8"))
    return {
        name: CorpusEntry(
            name,
            entry["description"],
            entry["credit"],
            downloads.source_files(entry["sources"]),
            entry["language"],
            entry.get("variables", {}),
        )
        for name, entry in listed.items()
    }


def entry_for(sources: Sequence[str | Path], spoken_only: bool = False) -> CorpusEntry | None:
    """Look up a catalogue name. A path such as `./cicero` means a folder, and gives None."""
    named = [entries()[s] for s in sources if isinstance(s, str) and s in entries()]
    if named and len(sources) > 1:
        raise LayerscopeError(
            f'"{named[0].name}" is a whole corpus, and cannot be mixed with others. Run each by '
            f"itself, or write ./{named[0].name} for a folder of that name."
        )
    if named and spoken_only and named[0].name not in SPOKEN_RULES:
        raise LayerscopeError(f"{named[0].name} has no speakers or stage directions to leave out.")
    return replace(named[0], spoken_only=spoken_only) if named else None


def load_corpus(
    sources: Sequence[str | Path],
    progress: Progress = silent,
    columns: Choices | None = None,
    lemmas: bool = False,
    encoding: str | None = None,
    spoken_only: bool = False,
    divide_by: str | None = None,
) -> Corpus:
    if entry := entry_for(sources, spoken_only):
        if lemmas:
            raise LayerscopeError(
                f"{entry.name} has no lemmas. Use --lemmatise in place of --lemmas."
            )
        return built(entry) or _build(entry, progress)
    advice = f"Give text files, a folder, a zip, or a catalogue name: {', '.join(entries())}."
    if not sources:
        raise LayerscopeError(f"No corpus is named. {advice}")
    for source in sources:
        if not source or not Path(source).expanduser().exists():
            raise LayerscopeError(f'"{source}": there is no such file or folder. {advice}')
    progress("Reading the corpus", 0, 0)
    paths = [Path(source).expanduser() for source in sources]
    return building.read_corpus(paths, columns, lemmas, encoding, spoken_only, divide_by)


def record_of(sources: Sequence[str | Path], corpus: Corpus) -> Input:
    """What a manifest says of a corpus. Its paths are full, so that they hold anywhere."""
    entry = entry_for(sources)
    full = [entry.name] if entry else [str(Path(path).expanduser().resolve()) for path in sources]
    return {
        "name": corpus.name,
        "sources": full,
        "in_catalogue": entry is not None,
        "hash": corpus.fingerprint,
        "notes": list(corpus.notes),
        "copies": duplicates.notes_on(corpus.groups, "document"),
        "tokens": len(corpus.tokens),
        "types": len(corpus.types),
        "documents": len(corpus.documents),
    }


def built(entry: CorpusEntry) -> Corpus | None:
    """Return the corpus if it is already built, otherwise None."""
    try:
        with np.load(environment.home() / _FOLDER / entry.file_name, allow_pickle=False) as file:
            return entry.with_variables(Corpus.from_arrays(dict(file)))
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None


def _build(entry: CorpusEntry, progress: Progress) -> Corpus:
    folder = environment.writable_folder(_FOLDER)
    files = downloads.fetch_all(entry.sources, progress)
    progress("Reading the corpus", 0, 0)
    rule = (SPOKEN_RULES if entry.spoken_only else RULES)[entry.name]
    corpus = building.from_documents(entry.name, rule(files))
    atomic.write_bytes(folder / entry.file_name, encode(corpus.to_arrays()))
    return entry.with_variables(corpus)
