"""Read a corpus into token ids, with the word types numbered from the most frequent."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, takewhile
from pathlib import Path, PurePosixPath

import numpy as np

from ..arrays import Arrays, Integers
from ..errors import LayerscopeError, LimitError
from ..hashing import digest
from . import files, uploads
from .columns import Among, Choices, UnclearColumnsError
from .corpus_formats import vertical
from .corpus_formats.corpus_file import CorpusFile
from .decoding import encoding_notes
from .documents import Document

MAX_TOKENS, MAX_BYTES = 100_000_000, 2**30
ANNOTATED_FACTOR = 8
"""CoNLL-U and vertical files may be this many times larger, since they are mostly annotation."""
_ANNOTATED = (".conllu", *vertical.SUFFIXES)
_ADD_TEXT = "Give a file or a folder with text in it."
_MAX_NOTES = 10


@dataclass(frozen=True, eq=False)
class Corpus:
    """A tokenised corpus, in which document n is `tokens[bounds[n]:bounds[n + 1]]`.

    Documents are in the order in which they were read. A token is an index into `types`. `tags`
    has each type's commonest part of speech, or is empty. `metadata` has a value of each variable
    for each document, "" where it has none. `content_order` lists the documents by a hash of their
    text; if it is None, they are in that order already.
    `headings` is the first row of a file that has columns, and `among` says which kind of file.
    """

    name: str
    types: list[str]
    tokens: Integers
    bounds: Integers
    documents: list[str]
    tags: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    description: str = ""
    headings: tuple[str, ...] = ()
    metadata: dict[str, list[str]] = field(default_factory=dict)
    content_order: Integers | None = None
    has_lemmas: bool = False
    among: Among = "table"

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the text, the same whatever the files' names, order, encoding and metadata."""
        tokens, bounds = self.in_content_order()
        content = hashlib.sha256(tokens.astype("<i4", copy=False).data).hexdigest()
        return digest(self.types, content, bounds.tolist())

    def in_content_order(self) -> tuple[Integers, Integers]:
        """Return `tokens` and `bounds` with the documents in an order that only their text decides.

        A study must train and sample in this order, so that one fingerprint means one result.
        """
        if self.content_order is None or len(self.documents) < 2:
            return self.tokens, self.bounds
        parts = [self.tokens[self.bounds[n] : self.bounds[n + 1]] for n in self.content_order]
        return np.concatenate(parts), np.cumsum([0, *map(len, parts)])

    def sizes(self) -> dict[str, Sequence[object]]:
        """The columns of a table with each document's name and number of tokens."""
        return {"document": self.documents, "tokens": np.diff(self.bounds).tolist()}

    def to_arrays(self) -> Arrays:
        arrays: Arrays = {
            "names": _encoded([self.name, self.types, self.documents]),
            "metadata": _encoded(self.metadata),
            "tokens": self.tokens,
            "bounds": self.bounds,
        }
        if self.content_order is not None:
            arrays["content_order"] = self.content_order
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Corpus":
        """Release 0.1.0 stored neither the metadata nor the order."""
        name, types, documents = json.loads(arrays["names"].tobytes())
        metadata = json.loads(arrays["metadata"].tobytes()) if "metadata" in arrays else {}
        corpus = cls(name, types, arrays["tokens"], arrays["bounds"], documents)
        return replace(corpus, metadata=metadata, content_order=arrays.get("content_order"))


def _encoded(value: object) -> Integers:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


@dataclass(frozen=True, slots=True)
class _Text:
    digest: bytes
    name: str
    tokens: Integers
    metadata: dict[str, str]


class _Builder:
    def __init__(self, name: str) -> None:
        self._name, self._size = name, 0
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._texts: list[_Text] = []
        self._tags: Counter[tuple[str, str]] = Counter()

    def add(self, documents: Iterable[Document], shared: dict[str, str]) -> int:
        """Add all the documents, or none if reading fails. Return how many were not empty.

        `shared` is the metadata that they all have, unless they have their own of the same name.
        """
        texts, size = [], self._size
        tags: Counter[tuple[str, str]] = Counter()
        for document in documents:
            content, parts = hashlib.sha256(), []
            for tokens in filter(None, document.chunks):
                if (size := size + len(tokens)) > MAX_TOKENS:
                    raise LimitError(
                        f"{self._name} is past the limit of {MAX_TOKENS:,} tokens. Take a sample."
                    )
                content.update(f"{' '.join(tokens)} ".encode())
                numbers = map(self._numbers.__getitem__, tokens)
                parts.append(np.fromiter(numbers, np.int32, len(tokens)))
            if parts:
                metadata = shared | document.metadata
                texts.append(
                    _Text(content.digest(), document.name, np.concatenate(parts), metadata)
                )
                tags.update(document.tags)
        self._texts += texts
        self._tags.update(tags)
        self._size = size
        return len(texts)

    def corpus(self) -> Corpus:
        numbers, texts = self._numbers, self._texts
        tokens = np.concatenate([np.empty(0, np.int32), *(text.tokens for text in texts)])
        frequencies = np.bincount(tokens, minlength=len(numbers)).tolist()
        used = (word for word, number in numbers.items() if frequencies[number])
        types = sorted(used, key=lambda word: (-frequencies[numbers[word]], word))
        ranks = np.empty(len(numbers), np.int32)
        ranks[[numbers[word] for word in types]] = np.arange(len(types))
        bounds = np.cumsum([0, *(len(text.tokens) for text in texts)])
        commonest = dict(sorted(self._tags, key=lambda pair: (self._tags[pair], pair)))
        tags = tuple(commonest.get(word, "") for word in types) if commonest else ()
        variables = dict.fromkeys(name for text in texts for name in text.metadata)
        return Corpus(
            self._name,
            types,
            ranks[tokens],
            bounds,
            [text.name for text in texts],
            tags,
            metadata={name: [text.metadata.get(name, "") for text in texts] for name in variables},
            content_order=np.array(sorted(range(len(texts)), key=lambda n: texts[n].digest), int),
        )


def from_documents(name: str, documents: Iterable[Document]) -> Corpus:
    builder = _Builder(name)
    builder.add(documents, {})
    return builder.corpus()


def _folders(path: Path, file: files.InputFile) -> tuple[str, ...]:
    """List the folders above a file that was found at or under `path`, the outermost first."""
    path = path.resolve()
    if path.is_dir() or path.suffix.lower() == ".zip":
        return (
            *path.parent.parts,
            path.name.removesuffix(".zip"),
            *PurePosixPath(file.name).parent.parts,
        )
    return () if uploads.is_upload(path) else path.parent.parts


def _places(listed: Sequence[tuple[Path, files.InputFile]]) -> list[dict[str, str]]:
    """Give each file's name and folders as metadata, without the folders that all files share."""
    folders = [_folders(path, file) for path, file in listed]
    levels = zip(*folders, strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    places = []
    for (_, file), own in zip(listed, folders, strict=True):
        top, *rest = own[shared:] or [""]
        place = {"folder": top, "subfolder": "/".join(rest), "file": PurePosixPath(file.name).name}
        places.append({name: value for name, value in place.items() if value})
    return places


def read_corpus(
    paths: Sequence[Path],
    columns: Choices | None = None,
    lemmas: bool = False,
    encoding: str | None = None,
) -> Corpus:
    """Read files, folders and zips. An unreadable file is skipped and named in the notes."""
    name = paths[0].resolve().name + (f" and {len(paths) - 1} more" if len(paths) > 1 else "")
    builder, read = _Builder(name), []
    problems: list[LayerscopeError] = []
    with ExitStack() as stack:
        found = [
            (path, file)
            for path in paths
            for file in stack.enter_context(files.list_files(path, MAX_BYTES, encoding=encoding))
        ]
        listed = [file for _, file in found]
        factors = [ANNOTATED_FACTOR if file.suffix in _ANNOTATED else 1 for file in listed]
        if sum(f.size / factor for f, factor in zip(listed, factors, strict=True)) > MAX_BYTES:
            raise files.too_large(name, MAX_BYTES * min(factors))
        for file, factor, place in zip(listed, factors, _places(found), strict=True):
            corpus_file = CorpusFile(replace(file, limit=MAX_BYTES * factor), columns or {}, lemmas)
            try:
                if not builder.add(corpus_file.documents(), place):
                    advice = [_ADD_TEXT] if len(listed) == 1 else []
                    message = [f"{file.name} is empty.", *corpus_file.notes, *advice]
                    raise LayerscopeError(" ".join(message))
                read.append(corpus_file)
            except LimitError:
                raise
            except LayerscopeError as error:
                problems.append(error)
    unclear = [error for error in problems if isinstance(error, UnclearColumnsError)]
    if unclear and not read:
        raise unclear[0]
    if not read:
        raise problems[0] if problems else LayerscopeError(f"{name} holds no text. {_ADD_TEXT}")
    notes = [f"Left out: {error}" for error in problems] + [n for one in read for n in one.notes]
    if len(notes) > _MAX_NOTES:
        notes[_MAX_NOTES:] = [f"And {len(notes) - _MAX_NOTES:,} more such notes."]
    notes = [*encoding_notes(one.text for one in read), *notes]
    kinds = Counter(one.format for one in read)
    choices = [(one.headings, one.among) for one in read if one.headings]
    choices += [(error.headings, error.among) for error in unclear]
    headings, among = choices[0] if choices else ([], "table")
    return replace(
        builder.corpus(),
        notes=tuple(notes),
        description="; ".join(f"{kind} ({n:,} file{'s' * (n > 1)})" for kind, n in kinds.items()),
        headings=tuple(headings),
        among=among,
        has_lemmas=any(one.has_lemmas for one in read),
    )
