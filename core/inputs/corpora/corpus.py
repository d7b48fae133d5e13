"""A corpus: its text as written, with tokens and sentences as offsets into it."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...arrays import Arrays, Integers
from ...hashing import digest
from ..tables.columns import Among, Choices
from ..text import duplicates
from ..text.documents import Turn

SEPARATOR = "\n"
"""Between two documents in a corpus's `text`."""


@dataclass(frozen=True, eq=False)
class Corpus:
    """Counting uses the tokens, and all else slices the text.

    The token at position n is `types[tokens[n]]`, and is written `text[starts[n]:ends[n]]`. The two
    differ for a lemma, or a part of a contraction. Types are numbered from the most frequent, and
    `tags` has each one's commonest part of speech, or is empty.

    Document n has the positions from `bounds[n]` to `bounds[n + 1]`. Documents are in the order in
    which they were read, and `order` lists them by a hash of their words. `metadata` has a value
    of each variable for each document, "" where it has none. `varying` names the variables that
    change within documents, and so are not in it.

    `sentences` has the positions that open a sentence, in documents whose format marks them.
    `turns` has those that open a turn of a conversation, and `roles` says whose each is.
    `headings` is the first row of a file that has columns, and `among` says which kind of file.
    `used` has the column of each role.
    """

    name: str
    text: str
    types: list[str]
    tokens: Integers
    starts: Integers
    ends: Integers
    bounds: Integers
    documents: list[str]
    order: Integers
    sentences: Integers
    turns: Integers
    roles: list[str]
    metadata: dict[str, list[str]] = field(default_factory=dict)
    tags: tuple[str, ...] = ()
    language: str = ""
    notes: tuple[str, ...] = ()
    description: str = ""
    headings: tuple[str, ...] = ()
    has_lemmas: bool = False
    among: Among = "table"
    varying: tuple[str, ...] = ()
    used: Choices = field(default_factory=dict)

    def written(self, first: int, last: int) -> str:
        """The text from one position to another, both included."""
        return self.text[self.starts[first] : self.ends[last]]

    def document_text(self, number: int) -> str:
        return self.written(self.bounds[number], self.bounds[number + 1] - 1)

    def conversation(self, first: int, last: int) -> list[Turn]:
        """The same text as `written`, turn by turn. Empty if its document is no conversation."""
        low, high = np.searchsorted(self.turns, [first, last], side="right")
        if not low or self.turns[low - 1] < self.bounds[self.document_at(np.array(first))]:
            return []
        cuts = [first, *self.turns[low:high], last + 1]
        texts = (self.written(start, end - 1) for start, end in pairwise(cuts))
        return list(map(Turn, self.roles[low - 1 : high], texts))

    @cached_property
    def lower_case_text(self) -> str:
        """For searching. It has the same offsets as `text`."""
        return self.text.replace("İ", "i").lower()

    @cached_property
    def groups(self) -> Integers:
        """For each document, the first in `order` of those that it is a copy of, or else itself."""
        found = np.empty_like(self.order)
        found[self.order] = self.order[duplicates.groups(map(self.document_text, self.order))]
        return found

    @property
    def originals(self) -> Integers:
        """One document of each of the `groups`, in `order`."""
        return self.order[self.groups[self.order] == self.order]

    @cached_property
    def frequencies(self) -> Integers:
        return np.bincount(self.tokens, minlength=len(self.types))

    def document_at(self, positions: Integers) -> Integers:
        return np.searchsorted(self.bounds, positions, side="right") - 1

    def regrouped(self, names: Sequence[str]) -> "Corpus":
        """Rename each type, merging those that get one name. The written text stays as it is."""
        totals: Counter[str] = Counter()
        for name, frequency in zip(names, self.frequencies.tolist(), strict=True):
            totals[name] += frequency
        types = sorted(+totals, key=lambda word: (-totals[word], word))
        numbers = {word: number for number, word in enumerate(types)}
        tokens = np.array([numbers.get(name, -1) for name in names], np.int32)[self.tokens]
        # A merged type has the tag of its commonest form, which comes last here.
        tag_of = dict(zip(reversed(names), reversed(self.tags), strict=False))
        tags = tuple(tag_of[word] for word in types) if self.tags else ()
        return replace(self, types=types, tokens=tokens, tags=tags)

    def joined(self, spans: Integers, names: Sequence[str]) -> "Corpus":
        """Make one token, with its name, of each first and last position. They must not overlap."""
        is_kept = np.ones(len(self.tokens), bool)
        tokens, ends = self.tokens.copy(), self.ends.copy()
        new, numbers = np.unique(names, return_inverse=True)
        for (first, last), number in zip(spans.tolist(), numbers.tolist(), strict=True):
            tokens[first], ends[first] = len(self.types) + number, self.ends[last]
            is_kept[first + 1 : last + 1] = False
        places = np.append(0, is_kept.cumsum())
        shorter = replace(
            self,
            types=(types := [*self.types, *new.tolist()]),
            tags=self.tags + ("",) * len(new) if self.tags else (),
            tokens=tokens[is_kept],
            starts=self.starts[is_kept],
            ends=ends[is_kept],
            bounds=places[self.bounds],
            sentences=np.unique(places[self.sentences + 1] - 1),
            turns=places[self.turns],
        )
        return shorter.regrouped(types)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the tokens, whatever the files' names, order, encoding and metadata."""
        tokens, bounds = self.in_content_order()
        content = hashlib.sha256(tokens.astype("<i4", copy=False).data).hexdigest()
        return digest(self.types, content, bounds.tolist())

    @cached_property
    def text_fingerprint(self) -> str:
        """The same, of the text as written too, with its sentences and turns."""
        content = hashlib.sha256(self.fingerprint.encode())
        marks = np.zeros(len(self.tokens), np.int32)
        marks[self.sentences] = 1
        marks[self.turns] += 2 + 2 * np.unique(self.roles, return_inverse=True)[1].astype(np.int32)
        for number in self.order:
            content.update(self.document_text(number).encode(errors="replace"))
            content.update(marks[self.bounds[number] : self.bounds[number + 1]].data)
        return digest(content.hexdigest(), sorted(set(self.roles)))

    @cached_property
    def whole_fingerprint(self) -> str:
        """A hash of all that `to_arrays` stores, apart from the name of the corpus itself."""
        described = {"": self.documents, **self.metadata}
        values = {
            name: [own[number].replace(self.name, "") for number in self.order]
            for name, own in described.items()
        }
        return digest(self.text_fingerprint, self.tags, values)

    def in_content_order(self) -> tuple[Integers, Integers]:
        """Return `tokens` and `bounds` with the documents in an order that only their text decides.

        A study must train and sample in this order, so that one fingerprint means one result.
        """
        sizes = np.diff(self.bounds)[self.order]
        return self.tokens[self.positions_in(self.order)], np.append(0, sizes.cumsum())

    def positions_in(self, documents: Integers) -> Integers:
        """The positions of these documents' tokens, one document after another."""
        sizes = np.diff(self.bounds)[documents]
        shifts = (self.bounds[documents + 1] - sizes.cumsum()).astype(np.int32)
        return np.arange(sizes.sum(), dtype=np.int32) + np.repeat(shifts, sizes)

    def sizes(self) -> dict[str, Sequence[object]]:
        """The columns of a table with each document's name and number of tokens."""
        return {"document": self.documents, "tokens": np.diff(self.bounds).tolist()}

    def to_arrays(self) -> Arrays:
        """Offsets are stored as differences, which compress far better."""
        return {
            **{name: _encoded(getattr(self, name)) for name in _AS_JSON},
            **{name: getattr(self, name) for name in _AS_ARRAYS},
            "steps": np.diff(self.starts, prepend=np.int32(0)),
            "lengths": self.ends - self.starts,
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Corpus":
        found = {name: json.loads(arrays[name].tobytes()) for name in _AS_JSON}
        found |= {name: arrays[name] for name in _AS_ARRAYS} | {"tags": tuple(found["tags"])}
        starts = arrays["steps"].cumsum(dtype=np.int32)
        return cls(**found, starts=starts, ends=starts + arrays["lengths"])


_AS_JSON = ("name", "text", "types", "documents", "roles", "metadata", "tags")
_AS_ARRAYS = ("tokens", "bounds", "order", "sentences", "turns")


def _encoded(value: object) -> Integers:
    content = json.dumps(value, ensure_ascii=False).encode(errors="surrogatepass")
    return np.frombuffer(content, np.uint8)
