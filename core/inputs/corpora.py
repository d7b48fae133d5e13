"""Read a corpus into token ids, with the word types numbered from the most frequent."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path

import numpy as np

from ..arrays import Arrays, Integers
from ..errors import LayerscopeError, LimitError
from ..hashing import digest
from . import files
from .columns import Choices, UnclearColumnsError
from .corpus_formats import CorpusFile
from .documents import Document

MAX_TOKENS, MAX_BYTES = 100_000_000, 2**30
CONLLU_FACTOR = 8
"""CoNLL-U may be this many times larger, since most of it is annotation."""
_MAX_NOTES = 10


@dataclass(frozen=True, eq=False)
class Corpus:
    """A tokenised corpus, in which document n is `tokens[bounds[n]:bounds[n + 1]]`.

    A token is an index into `types`. `tags` has each type's commonest part of speech, or is empty.
    `headings` are the column headings, if the corpus was read from a table.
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

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the text, the same whatever the files' names, order and encoding."""
        tokens = hashlib.sha256(self.tokens.astype("<i4").tobytes()).hexdigest()
        return digest(self.types, tokens, self.bounds.tolist())

    def to_arrays(self) -> Arrays:
        names = json.dumps([self.name, self.types, self.documents]).encode()
        return {
            "names": np.frombuffer(names, np.uint8),
            "tokens": self.tokens,
            "bounds": self.bounds,
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Corpus":
        name, types, documents = json.loads(arrays["names"].tobytes())
        return cls(name, types, arrays["tokens"], arrays["bounds"], documents)


class _Builder:
    def __init__(self, name: str) -> None:
        self._name, self._size = name, 0
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._texts: list[tuple[bytes, str, Integers]] = []
        self._tags: Counter[tuple[str, str]] = Counter()

    def add(self, documents: Iterable[Document]) -> int:
        """Add all the documents, or none if reading fails. Return how many were not empty."""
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
                texts.append((content.digest(), document.name, np.concatenate(parts)))
                tags.update(document.tags)
        self._texts += texts
        self._tags.update(tags)
        self._size = size
        return len(texts)

    def corpus(self) -> Corpus:
        numbers, texts = self._numbers, sorted(self._texts, key=lambda text: text[:2])
        tokens = np.concatenate([np.empty(0, np.int32), *(text[2] for text in texts)])
        frequencies = np.bincount(tokens, minlength=len(numbers)).tolist()
        used = (word for word, number in numbers.items() if frequencies[number])
        types = sorted(used, key=lambda word: (-frequencies[numbers[word]], word))
        ranks = np.empty(len(numbers), np.int32)
        ranks[[numbers[word] for word in types]] = np.arange(len(types))
        bounds = np.cumsum([0, *(len(text[2]) for text in texts)])
        commonest = dict(sorted(self._tags, key=lambda pair: (self._tags[pair], pair)))
        tags = tuple(commonest.get(word, "") for word in types) if commonest else ()
        return Corpus(self._name, types, ranks[tokens], bounds, [text[1] for text in texts], tags)


def from_documents(name: str, documents: Iterable[Document]) -> Corpus:
    builder = _Builder(name)
    builder.add(documents)
    return builder.corpus()


def read_corpus(
    paths: Sequence[Path], columns: Choices | None = None, lemmas: bool = False
) -> Corpus:
    """Read files, folders and zips. An unreadable file is skipped and named in the notes."""
    name = paths[0].resolve().name + (f" and {len(paths) - 1} more" if len(paths) > 1 else "")
    builder, read = _Builder(name), []
    problems: list[LayerscopeError] = []
    with ExitStack() as stack:
        listed = [f for p in paths for f in stack.enter_context(files.list_files(p, MAX_BYTES))]
        factors = [CONLLU_FACTOR if file.suffix == ".conllu" else 1 for file in listed]
        if sum(f.size / factor for f, factor in zip(listed, factors, strict=True)) > MAX_BYTES:
            raise files.too_large(name, MAX_BYTES * min(factors))
        for file, factor in zip(listed, factors, strict=True):
            corpus_file = CorpusFile(replace(file, limit=MAX_BYTES * factor), columns or {}, lemmas)
            try:
                if not builder.add(corpus_file.documents()):
                    raise LayerscopeError(" ".join([f"{file.name} is empty.", *corpus_file.notes]))
                read.append(corpus_file)
            except LimitError:
                raise
            except LayerscopeError as error:
                problems.append(error)
    unclear = [error for error in problems if isinstance(error, UnclearColumnsError)]
    if unclear and not read:
        raise unclear[0]
    if not read:
        raise LayerscopeError(
            f"{problems[0] if problems else f'{name} holds no text.'} A corpus needs a few "
            "thousand words at least, as text, HTML, a table, IRaMuTeQ, CoNLL-U or TEI."
        )
    notes = [f"Left out: {error}" for error in problems] + [n for one in read for n in one.notes]
    if len(notes) > _MAX_NOTES:
        notes[_MAX_NOTES:] = [f"And {len(notes) - _MAX_NOTES:,} more such notes."]
    kinds = Counter(one.format for one in read)
    headings = [one.headings for one in read if one.headings] + [one.headings for one in unclear]
    return replace(
        builder.corpus(),
        notes=tuple(notes),
        description="; ".join(f"{kind} ({n:,} file{'s' * (n > 1)})" for kind, n in kinds.items()),
        headings=tuple(headings[0]) if headings else (),
    )
