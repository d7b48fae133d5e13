"""Read files, folders and zips into a `Corpus`."""

import hashlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import count, takewhile
from pathlib import Path, PurePosixPath

import numpy as np

from ...errors import LayerscopeError, LimitError
from ..reading import files, uploads
from ..reading.decoding import encoding_notes
from ..tables.columns import Choices, UnclearColumnsError
from ..text.documents import Document
from .corpus import SEPARATOR, Corpus
from .formats import source_code, vertical
from .formats.corpus_file import CorpusFile

MAX_TOKENS, MAX_BYTES = 100_000_000, 2**30
ANNOTATED_FACTOR = 8
"""CoNLL-U and vertical files may be this many times larger, since they are mostly annotation."""
_ANNOTATED = (".conllu", *vertical.SUFFIXES)
_ADD_TEXT = "Give a file or a folder with text in it."
_MAX_NOTES = 10


@dataclass(slots=True)
class _Text:
    """A document that has been read. `places` has the number, start and end of each token."""

    name: str
    text: str = ""
    digest: bytes = b""
    places: "array[int]" = field(default_factory=lambda: array("i"))
    sentences: list[int] = field(default_factory=list)
    turns: list[tuple[int, str]] = field(default_factory=list)
    metadata: dict[str, str] = field(default_factory=dict)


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
            if (text := self._read(document, MAX_TOKENS - size)).places:
                text.metadata = shared | document.metadata
                texts.append(text)
                tags.update(document.tags)
                size += len(text.places) // 3
        self._texts += texts
        self._tags.update(tags)
        self._size = size
        return len(texts)

    def _read(self, document: Document, room: int) -> _Text:
        found, content, parts, length = _Text(document.name), hashlib.sha256(), [], 0
        for chunk in document.chunks:
            if (before := len(found.places) // 3) + len(chunk.tokens) > room:
                raise LimitError(
                    f"{self._name} is past the limit of {MAX_TOKENS:,} tokens. Take a sample."
                )
            if chunk.tokens:
                content.update(f"{' '.join(token for token, _, _ in chunk.tokens)} ".encode())
            for token, start, end in chunk.tokens:
                found.places.extend((self._numbers[token], length + start, length + end))
            found.sentences += [before + at for at in chunk.sentences]
            found.turns += [(before, chunk.role)] if chunk.role else []
            parts.append(chunk.text)
            length += len(chunk.text)
        found.text, found.digest = "".join(parts), content.digest()
        return found

    def corpus(self) -> Corpus:
        numbers, texts = self._numbers, self._texts
        places = np.frombuffer(b"".join(text.places for text in texts), np.int32).reshape(-1, 3)
        frequencies = np.bincount(places[:, 0], minlength=len(numbers)).tolist()
        used = (word for word, number in numbers.items() if frequencies[number])
        types = sorted(used, key=lambda word: (-frequencies[numbers[word]], word))
        ranks = np.empty(len(numbers), np.int32)
        ranks[[numbers[word] for word in types]] = np.arange(len(types))
        bounds = np.cumsum([0, *(len(text.places) // 3 for text in texts)])
        openings = np.cumsum([0, *(len(text.text) + len(SEPARATOR) for text in texts)])
        if openings[-1] > np.iinfo(np.int32).max:
            raise files.too_large(self._name, 2 * MAX_BYTES)
        shifts = np.repeat(openings[:-1].astype(np.int32), np.diff(bounds))
        commonest = dict(sorted(self._tags, key=lambda pair: (self._tags[pair], pair)))
        variables = dict.fromkeys(name for text in texts for name in text.metadata)
        placed = list(zip(bounds.tolist(), texts, strict=False))
        return Corpus(
            self._name,
            SEPARATOR.join(text.text for text in texts),
            types,
            tokens=ranks[places[:, 0]],
            starts=places[:, 1] + shifts,
            ends=places[:, 2] + shifts,
            bounds=bounds,
            documents=[text.name for text in texts],
            order=np.array(sorted(range(len(texts)), key=lambda n: texts[n].digest), int),
            sentences=np.array([first + at for first, one in placed for at in one.sentences], int),
            turns=np.array([first + at for first, one in placed for at, _ in one.turns], int),
            roles=[role for text in texts for _, role in text.turns],
            metadata={name: [text.metadata.get(name, "") for text in texts] for name in variables},
            tags=tuple(commonest.get(word, "") for word in types) if commonest else (),
        )


def from_documents(name: str, documents: Iterable[Document]) -> Corpus:
    builder = _Builder(name)
    builder.add(documents, {})
    return builder.corpus()


def _folders(path: Path, file: files.InputFile) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The folders above a file that was found at or under `path`, the outermost first.

    The second list starts at the folder that the user named, or at the named file's own.
    """
    path = path.resolve()
    if path.is_dir() or path.suffix.lower() == ".zip":
        inside = PurePosixPath(file.name).parent.parts
        return path.parent.parts, (path.name.removesuffix(".zip"), *inside)
    return ((), ()) if uploads.is_upload(path) else (path.parts[:-2], path.parts[-2:-1])


def _places(listed: Sequence[tuple[Path, files.InputFile]]) -> list[dict[str, str]]:
    """Give each file's name as metadata, and the first folder that tells the files apart.

    Of the folders below that one, those that only lead to what the user named are left out.
    """
    folders = [_folders(path, file) for path, file in listed]
    levels = zip(*(above + named for above, named in folders), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    places = []
    for (_, file), (above, named) in zip(listed, folders, strict=True):
        top, *rest = (*above[shared : shared + 1], *named[max(0, shared - len(above)) :]) or [""]
        place = {"folder": top, "subfolder": "/".join(rest), "file": PurePosixPath(file.name).name}
        places.append({name: value for name, value in place.items() if value})
    return places


def read_corpus(
    paths: Sequence[Path],
    columns: Choices | None = None,
    lemmas: bool = False,
    encoding: str | None = None,
    spoken_only: bool = False,
    divide_by: str | None = None,
) -> Corpus:
    """An unreadable file is skipped and named in the notes. The options are a `CorpusFile`'s."""
    name = paths[0].resolve().name + (f" and {len(paths) - 1} more" if len(paths) > 1 else "")
    builder, read = _Builder(name), []
    problems: list[LayerscopeError] = []
    unread: list[str] = []
    with ExitStack() as stack:
        found = [
            (path, file)
            for path in paths
            for file in stack.enter_context(files.list_files(path, MAX_BYTES, encoding=encoding))
        ]
        generated = [file.name for _, file in found if source_code.is_generated(file)]
        if len(generated) < len(found):
            found = [(path, file) for path, file in found if not source_code.is_generated(file)]
            unread = source_code.notes_on(generated)
        listed = [file for _, file in found]
        factors = [ANNOTATED_FACTOR if file.suffix in _ANNOTATED else 1 for file in listed]
        if sum(f.size / factor for f, factor in zip(listed, factors, strict=True)) > MAX_BYTES:
            raise files.too_large(name, MAX_BYTES * min(factors))
        for file, factor, place in zip(listed, factors, _places(found), strict=True):
            limited = replace(file, limit=MAX_BYTES * factor)
            corpus_file = CorpusFile(limited, columns or {}, lemmas, spoken_only, divide_by)
            try:
                if builder.add(corpus_file.documents(), place):
                    read.append(corpus_file)
                elif len(listed) == 1 or not source_code.is_code(file):  # Such as __init__.py.
                    advice = [_ADD_TEXT] if len(listed) == 1 else []
                    message = [f"{file.name} is empty.", *corpus_file.notes, *advice]
                    raise LayerscopeError(" ".join(message))
            except LimitError:
                raise
            except LayerscopeError as error:
                problems.append(error)
    unclear = [error for error in problems if isinstance(error, UnclearColumnsError)]
    if unclear and not read:
        raise unclear[0]
    if not read:
        raise problems[0] if problems else LayerscopeError(f"{name} holds no text. {_ADD_TEXT}")
    notes = [*unread, *(f"Left out: {error}" for error in problems)]
    notes += dict.fromkeys(note for one in read for note in one.notes)
    if len(notes) > _MAX_NOTES:
        notes[_MAX_NOTES:] = [f"And {len(notes) - _MAX_NOTES:,} more such notes."]
    notes = [*encoding_notes(one.text for one in read), *notes]
    if spoken_only and (unmarked := sum(not one.unspoken for one in read)):
        notes.append(
            f"No markup shows speakers' names or stage directions in {unmarked:,} of the "
            f"{len(read):,} files, so those are read whole."
        )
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
        varying=tuple(sorted(set().union(*(one.varying for one in read)))),
    )
