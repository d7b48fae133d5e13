"""A tokenised corpus: token ids, with the word types numbered from the most frequent."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..arrays import Arrays, Integers
from ..hashing import digest
from .columns import Among


@dataclass(frozen=True)
class Written:
    """The text as it is written: token n is spelt `forms[tokens[n]]`, which may be empty."""

    forms: list[str]
    tokens: Integers


@dataclass(frozen=True, eq=False)
class Corpus:
    """A tokenised corpus, in which document n is `tokens[bounds[n]:bounds[n + 1]]`.

    Documents are in the order in which they were read. A token is an index into `types`. `tags`
    has each type's commonest part of speech, or is empty. `metadata` has a value of each variable
    for each document, "" where it has none. `content_order` lists the documents by a hash of their
    text; if it is None, they are in that order already.
    `headings` is the first row of a file that has columns, and `among` says which kind of file.
    `respelt` is the text as written, where tokens differ from it, as lemmas do. `varying` names the
    variables that change within documents, and so are not in `metadata`.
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
    respelt: Written | None = None
    varying: tuple[str, ...] = ()

    @property
    def written(self) -> Written:
        return self.respelt or Written(self.types, self.tokens)

    @cached_property
    def frequencies(self) -> Integers:
        return np.bincount(self.tokens, minlength=len(self.types))

    @property
    def order(self) -> Integers:
        """The documents' numbers, in the order of `in_content_order`."""
        return np.arange(len(self.documents)) if self.content_order is None else self.content_order

    def document_at(self, positions: Integers) -> Integers:
        return np.searchsorted(self.bounds, positions, side="right") - 1

    def regrouped(self, names: Sequence[str]) -> "Corpus":
        """Rename each type, merging those that get one name. The written text stays as it is."""
        totals: Counter[str] = Counter()
        for name, frequency in zip(names, self.frequencies.tolist(), strict=True):
            totals[name] += frequency
        types = sorted(totals, key=lambda word: (-totals[word], word))
        numbers = {word: number for number, word in enumerate(types)}
        tokens = np.array([numbers[name] for name in names], np.int32)[self.tokens]
        # A merged type has the tag of its commonest form, which comes last here.
        tag_of = dict(zip(reversed(names), reversed(self.tags), strict=False))
        tags = tuple(tag_of[word] for word in types) if self.tags else ()
        return replace(self, types=types, tokens=tokens, tags=tags, respelt=self.written)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the text, the same whatever the files' names, order, encoding and metadata."""
        tokens, bounds = self.in_content_order()
        content = hashlib.sha256(tokens.astype("<i4", copy=False).data).hexdigest()
        return digest(self.types, content, bounds.tolist())

    @cached_property
    def whole_fingerprint(self) -> str:
        """A hash of all that `to_arrays` stores, apart from the name of the corpus itself."""
        described = {"": self.documents, **self.metadata}
        values = {
            name: [own[number].replace(self.name, "") for number in self.order]
            for name, own in described.items()
        }
        forms, ranks = np.unique(np.array(self.written.forms, object), return_inverse=True)
        spelt = replace(self, types=forms.tolist(), tokens=ranks[self.written.tokens])
        return digest(self.fingerprint, spelt.fingerprint, self.tags, values)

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
        if self.tags:
            arrays["tags"] = _encoded(self.tags)
        if self.respelt:
            arrays |= {"forms": _encoded(self.respelt.forms), "written": self.respelt.tokens}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Corpus":
        texts = arrays.keys() & {"names", "metadata", "tags", "forms"}
        decoded = {key: json.loads(arrays[key].tobytes()) for key in texts}
        name, types, documents = decoded["names"]
        return cls(
            name,
            types,
            arrays["tokens"],
            arrays["bounds"],
            documents,
            tuple(decoded.get("tags", ())),
            metadata=decoded["metadata"],
            content_order=arrays.get("content_order"),
            respelt=Written(decoded["forms"], arrays["written"]) if "forms" in decoded else None,
        )


def _encoded(value: object) -> Integers:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)
