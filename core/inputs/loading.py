"""Load a table, a corpus or parallel text, by its catalogue name or from the user's files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import LayerscopeError
from ..progress import Progress, silent
from ..store.manifest import Input
from .catalogue import builds
from .catalogue.entries import TABLES, Entry, corpus_entry, entry_for, names_of
from .corpora.building import read_corpus
from .corpora.corpus import Corpus
from .items.item_set import ItemSet
from .items.texts import read_texts
from .items.words import read_words
from .parallel.splits import ParallelText, read_parallel
from .tables.columns import Choices
from .text import duplicates


def existing(named: str | Path, wanted: str, *kinds: str) -> Path:
    if not named or not (path := Path(named).expanduser()).exists():
        names = f", or a catalogue name: {', '.join(names_of(*kinds))}" if kinds else ""
        raise LayerscopeError(f'"{named}": there is no such file or folder. Give {wanted}{names}.')
    return path


def load_table(
    named: str | Path,
    progress: Progress = silent,
    columns: Choices | None = None,
    encoding: str | None = None,
    unit: str = "word",
    seed: int | None = None,
) -> ItemSet:
    """A file's rows are of `unit`. One past the limit of rows needs a `seed`, to draw some."""
    if entry := entry_for(named, *TABLES):
        return builds.table(entry, progress)
    path = existing(named, "the path of a table", *TABLES)
    return (read_texts if unit == "text" else read_words)(path, columns, encoding, seed)


def load_corpus(
    sources: Sequence[str | Path],
    progress: Progress = silent,
    columns: Choices | None = None,
    lemmas: bool = False,
    encoding: str | None = None,
    spoken_only: bool = False,
    divide_by: str | None = None,
) -> Corpus:
    if entry := corpus_entry(sources, spoken_only):
        if lemmas:
            raise LayerscopeError(
                f"{entry.name} has no lemmas. Have it lemmatised instead.", lemmatise=True
            )
        return builds.corpus(entry, progress)
    paths = [existing(one, "text files, a folder, a zip", "corpus") for one in sources or [""]]
    progress("Reading the corpus", 0, 0)
    return read_corpus(paths, columns, lemmas, encoding, spoken_only, divide_by)


def load_parallel(
    named: str | Path,
    source: str,
    target: str,
    progress: Progress = silent,
    columns: Choices | None = None,
    encoding: str | None = None,
) -> ParallelText:
    if (entry := entry_for(named, "parallel")) is None:
        path = existing(named, "the path of parallel text", "parallel")
        return read_parallel(path, source, target, columns, encoding)
    if missing := [code for code in (source, target) if code not in entry.languages]:
        raise LayerscopeError(
            f'{entry.name} has no "{missing[0]}". Choose from: {", ".join(entry.languages)}.'
        )
    path = builds.build(replace(entry, part=f"{source}-{target}"), progress)
    return replace(read_parallel(path, source, target), name=entry.name)


def full_names(named: Sequence[str | Path], entry: Entry | None) -> list[str]:
    """How a manifest names an input. Its paths are full, so that they hold anywhere."""
    return [entry.name] if entry else [str(Path(path).expanduser().resolve()) for path in named]


def record_of(sources: Sequence[str | Path], corpus: Corpus) -> Input:
    """What a manifest says of a corpus."""
    entry = corpus_entry(sources)
    return {
        "name": corpus.name,
        "sources": full_names(sources, entry),
        "in_catalogue": entry is not None,
        "hash": corpus.fingerprint,
        "notes": list(corpus.notes),
        "copies": duplicates.notes_on(corpus.groups, "document"),
        "tokens": len(corpus.tokens),
        "types": len(corpus.types),
        "documents": len(corpus.documents),
    }
