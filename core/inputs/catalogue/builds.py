"""Build an entry from its public files once, and keep it as a zip file."""

import io
import json
import tarfile
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import astuple, replace
from pathlib import Path, PurePosixPath

import numpy as np

from ... import environment
from ...hashing import digest
from ...progress import Progress, silent
from ...store import atomic
from ...store.stored import encode
from ..corpora.building import from_documents
from ..corpora.corpus import Corpus
from ..items.item_set import Item, ItemSet
from ..items.words import read_words
from . import downloads
from .corpus_rules import RULES, SPOKEN_RULES
from .entries import SPOKEN, Entry

FOLDER = "catalogue"
# Increase this when a rule or the tokeniser changes, so that earlier builds are not reused.
_RULES_VERSION = 1
_ROWS = "rows.json"


def path_of(entry: Entry) -> Path:
    checksums = [source.checksums for source in entry.sources]
    key = digest(_RULES_VERSION, entry.rule, entry.part, checksums)
    return environment.home() / FOLDER / f"{entry.name}-{key[:12]}.zip"


def is_built(entry: Entry) -> bool:
    """Whether the entry can be read with no download. A file that was cut short does not count."""
    return entry.ships or zipfile.is_zipfile(path_of(entry))


def build(entry: Entry, progress: Progress = silent) -> Path:
    """Return the entry's file, which is first built if need be."""
    if not is_built(entry):
        environment.writable_folder(FOLDER)
        files = []
        for done, source in enumerate(entry.sources):
            progress("Fetching the data", done, len(entry.sources))
            files.append(downloads.fetch(source))
        progress(f"Building {entry.name}", 0, 0)
        atomic.write_bytes(path_of(entry), _BUILDERS[entry.kind](entry, files))
    return path_of(entry)


def table(entry: Entry, progress: Progress = silent) -> ItemSet:
    if entry.ships:
        shipped = read_words(environment.DATA / entry.rule["file"])
        return replace(shipped, name=entry.name, description=entry.description)
    with zipfile.ZipFile(build(entry, progress)) as archive:
        items = tuple(Item(*row) for row in json.loads(archive.read(_ROWS)))
    return ItemSet(entry.name, items, description=entry.description, unit=entry.kind)


def corpus(entry: Entry, progress: Progress = silent) -> Corpus:
    with np.load(build(entry, progress), allow_pickle=False) as arrays:
        found = Corpus.from_arrays(dict(arrays))
    metadata = {}
    for variable, groups in entry.variables.items():
        values = {name: value for value, names in groups.items() for name in names}
        metadata[variable] = [values.get(name, "") for name in found.documents]
    return replace(found, metadata=metadata, language=entry.language)


def _zipped(members: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _as_they_are(entry: Entry, files: Sequence[Path]) -> bytes:
    return _zipped({file.name: file.read_bytes() for file in files})


def _build_table(entry: Entry, files: Sequence[Path]) -> bytes:
    from .word_rules import build_items

    rows = [astuple(item) for item in build_items(entry.rule, files)]
    return _zipped({_ROWS: json.dumps(rows).encode()})


def _build_corpus(entry: Entry, files: Sequence[Path]) -> bytes:
    rule = (SPOKEN_RULES if entry.part == SPOKEN else RULES)[entry.name]
    return encode(from_documents(entry.name, rule(files)).to_arrays())


def _build_parallel(entry: Entry, files: Sequence[Path]) -> bytes:
    """The sources are a file for each split and language, or one archive of all the pairs."""
    if len(files) > 1:
        return _as_they_are(entry, files)
    members = {}
    with tarfile.open(files[0]) as archive:
        for member in archive:
            name = PurePosixPath(member.name).name
            if f".{entry.part}." in name and (content := archive.extractfile(member)):
                members[name] = content.read()
    return _zipped(members)


_BUILDERS: dict[str, Callable[[Entry, Sequence[Path]], bytes]] = {
    "word": _build_table,
    "text": _build_table,
    "retrieval": _as_they_are,
    "pairs": _as_they_are,
    "questions": _as_they_are,
    "corpus": _build_corpus,
    "parallel": _build_parallel,
}
