"""Read files, folders and zips into a `Corpus`."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, takewhile
from pathlib import Path, PurePosixPath

import numpy as np

from ...errors import LayerscopeError, LimitError
from ..reading import files, uploads
from ..reading.decoding import encoding_notes
from ..tables.columns import Choices, UnclearColumnsError
from ..text.documents import Document
from .corpus import SEPARATOR, Corpus
from .formats import recognising, source_code, vertical
from .formats.corpus_file import CorpusFile

MAX_TOKENS, MAX_BYTES = 100_000_000, 2**30
ANNOTATED_FACTOR = 8
"""CoNLL-U and vertical files may be this many times larger, since they are mostly annotation."""
_ANNOTATED = (".conllu", *vertical.SUFFIXES)
_ADD_TEXT = "Give a file or a folder with text in it."
_MAX_NOTES = 10


def from_documents(name: str, documents: Iterable[Document]) -> Corpus:
    """Documents with no tokens are left out."""
    kept = [document for document in documents if document.tokens]
    frequencies = Counter(chain.from_iterable(one.tokens for one in kept))
    types = sorted(frequencies, key=lambda word: (-frequencies[word], word))
    numbers = {word: number for number, word in enumerate(types)}
    bounds = np.cumsum([0, *(len(one.tokens) for one in kept)])
    openings = np.cumsum([0, *(len(one.text) + len(SEPARATOR) for one in kept)])
    if openings[-1] > np.iinfo(np.int32).max:
        raise files.too_large(name, 2 * MAX_BYTES)
    places = np.frombuffer(b"".join(one.places for one in kept), np.int32)
    shifts = np.repeat(openings[:-1].astype(np.int32), np.diff(bounds))
    digests = [hashlib.sha256(f"{' '.join(one.tokens)} ".encode()).digest() for one in kept]
    tags: Counter[tuple[str, str]] = Counter()
    for one in kept:
        tags.update(one.tags)
    commonest = dict(sorted(tags, key=lambda pair: (tags[pair], pair)))
    variables = dict.fromkeys(variable for one in kept for variable in one.metadata)
    placed = list(zip(bounds.tolist(), kept, strict=False))
    return Corpus(
        name,
        SEPARATOR.join(one.text for one in kept),
        types,
        tokens=np.fromiter((numbers[token] for one in kept for token in one.tokens), np.int32),
        starts=places[0::2] + shifts,
        ends=places[1::2] + shifts,
        bounds=bounds,
        documents=[one.name for one in kept],
        order=np.array(sorted(range(len(kept)), key=digests.__getitem__), int),
        sentences=np.array([first + at for first, one in placed for at in one.sentences], int),
        turns=np.array([first + at for first, one in placed for at, _ in one.turns], int),
        roles=[role for one in kept for _, role in one.turns],
        metadata={key: [one.metadata.get(key, "") for one in kept] for key in variables},
        tags=tuple(commonest.get(word, "") for word in types) if commonest else (),
    )


def _documents(file: CorpusFile, room: int, is_alone: bool) -> list[Document]:
    """All of a file's documents that have tokens, of which there is `room` for so many."""
    found = []
    for document in recognising.documents(file):
        if (room := room - len(document.tokens)) < 0:
            raise LimitError(
                f"With {file.name}, the corpus is past the limit of {MAX_TOKENS:,} tokens. Take a "
                "sample."
            )
        if document.tokens:
            found.append(document)
    if not found and (is_alone or not source_code.is_code(file.stored)):  # Such as __init__.py.
        advice = [_ADD_TEXT] if is_alone else []
        raise LayerscopeError(" ".join([f"{file.name} is empty.", *file.notes, *advice]))
    if found and file.lemmas and not file.has_lemmas:
        raise LayerscopeError(
            f"{file.name} has no lemmas. Have it lemmatised instead or, if it has a "
            "token on each line, choose their column.",
            lemmatise=True,
            columns={"lemma": "3"},
        )
    return found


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
    documents, read, room = list[Document](), list[CorpusFile](), MAX_TOKENS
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
            one = CorpusFile(limited, columns or {}, lemmas, spoken_only, divide_by)
            try:
                own = _documents(one, room, is_alone=len(listed) == 1)
            except LimitError:
                raise
            except LayerscopeError as error:
                problems.append(error)
                continue
            documents += (replace(each, metadata={**place, **each.metadata}) for each in own)
            read += [one] if own else []
            room -= sum(len(each.tokens) for each in own)
    unclear = [error for error in problems if isinstance(error, UnclearColumnsError)]
    if unclear and not read:
        raise unclear[0]
    if not read:
        raise problems[0] if problems else LayerscopeError(f"{name} holds no text. {_ADD_TEXT}")
    notes = [*unread, *(f"Left out: {error}" for error in problems)]
    notes += dict.fromkeys(note for one in read for note in one.notes)
    if len(notes) > _MAX_NOTES:
        notes[_MAX_NOTES:] = [f"And {len(notes) - _MAX_NOTES:,} more such notes."]
    notes = [*encoding_notes(one.decoded for one in read), *notes]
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
        from_documents(name, documents),
        notes=tuple(notes),
        description="; ".join(f"{kind} ({n:,} file{'s' * (n > 1)})" for kind, n in kinds.items()),
        headings=tuple(headings),
        among=among,
        used=next((one.used for one in read if one.headings), {}),
        has_lemmas=any(one.has_lemmas for one in read),
        varying=tuple(sorted(set().union(*(one.varying for one in read)))),
    )
