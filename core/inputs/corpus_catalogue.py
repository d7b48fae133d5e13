"""Load a corpus by its catalogue name, or from the user's files."""

import tomllib
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from .. import environment
from ..errors import LayerscopeError
from ..hashing import digest
from ..progress import Progress, silent
from ..store import atomic, results
from ..store.manifest import Input
from . import corpora, downloads
from .columns import Choices
from .corpora import Corpus
from .corpus_rules import RULES
from .downloads import SourceFile

# Increase this when the rules or the tokeniser change, so that earlier builds are not reused.
_RULES_VERSION = 2
_FOLDER = "corpora"


@dataclass(frozen=True)
class CorpusEntry:
    name: str
    description: str
    credit: str
    sources: tuple[SourceFile, ...]

    @property
    def file_name(self) -> str:
        key = digest(_RULES_VERSION, [source.checksums for source in self.sources])
        return f"{self.name}-{key[:12]}.npz"


@cache
def entries() -> dict[str, CorpusEntry]:
    listed = tomllib.loads((environment.DATA / "corpora.toml").read_text("utf-8"))
    return {
        name: CorpusEntry(
            name,
            entry["description"],
            entry["credit"],
            downloads.source_files(entry["sources"]),
        )
        for name, entry in listed.items()
    }


def entry_for(sources: Sequence[str | Path]) -> CorpusEntry | None:
    """Look up a catalogue name. A path such as `./cicero` means a folder, and gives None."""
    named = [entries()[s] for s in sources if isinstance(s, str) and s in entries()]
    if named and len(sources) > 1:
        raise LayerscopeError(
            f'"{named[0].name}" is a whole corpus, and cannot be mixed with others. Run each by '
            f"itself, or write ./{named[0].name} for a folder of that name."
        )
    return named[0] if named else None


def load_corpus(
    sources: Sequence[str | Path],
    progress: Progress = silent,
    columns: Choices | None = None,
    lemmas: bool = False,
    encoding: str | None = None,
) -> Corpus:
    if entry := entry_for(sources):
        if lemmas:
            raise LayerscopeError(f"{entry.name} has no lemmas. They need an annotated corpus.")
        return built(entry) or _build(entry, progress)
    advice = f"Give text files, a folder, a zip, or a catalogue name: {', '.join(entries())}."
    if not sources:
        raise LayerscopeError(f"No corpus is named. {advice}")
    for source in sources:
        if not source or not Path(source).expanduser().exists():
            raise LayerscopeError(f'"{source}": there is no such file or folder. {advice}')
    progress("Reading the corpus", 0, 0)
    paths = [Path(source).expanduser() for source in sources]
    return corpora.read_corpus(paths, columns, lemmas, encoding)


def record_of(sources: Sequence[str | Path], corpus: Corpus) -> Input:
    """What a manifest says of a corpus. Its paths are full, so that they hold anywhere."""
    entry = entry_for(sources)
    full = [entry.name] if entry else [str(Path(path).expanduser().resolve()) for path in sources]
    return {
        "name": corpus.name,
        "sources": full,
        "in_catalogue": entry is not None,
        "hash": corpus.fingerprint,
        "tokens": len(corpus.tokens),
        "types": len(corpus.types),
        "documents": len(corpus.documents),
    }


def built(entry: CorpusEntry) -> Corpus | None:
    """Return the corpus if it is already built, otherwise None."""
    try:
        with np.load(environment.home() / _FOLDER / entry.file_name, allow_pickle=False) as file:
            return Corpus.from_arrays(dict(file))
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None


def _build(entry: CorpusEntry, progress: Progress) -> Corpus:
    folder = environment.writable_folder(_FOLDER)
    files = downloads.fetch_all(entry.sources, progress)
    progress("Reading the corpus", 0, 0)
    corpus = corpora.from_documents(entry.name, RULES[entry.name](files))
    atomic.write_bytes(folder / entry.file_name, results.encode(corpus.to_arrays()))
    return corpus
