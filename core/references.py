"""The works in data/references.bib, and a record of those that a text cites."""

import re
from dataclasses import dataclass
from functools import cache

from . import environment


@dataclass(frozen=True)
class Reference:
    """`fields` are as BibTeX has them, with their braces. `surnames` are the authors'."""

    key: str
    kind: str
    fields: dict[str, str]
    surnames: list[str]

    @property
    def bibtex(self) -> str:
        """pybtex's own writer would escape the underscore in a DOI."""
        lines = (f"  {name} = {{{value}}},\n" for name, value in self.fields.items())
        return f"@{self.kind}{{{self.key},\n{''.join(lines)}}}"

    @property
    def authors(self) -> str:
        """As in a citation: "Post", "Li and Luo" or "Men et al."."""
        names = self.surnames
        return " and ".join(names) if len(names) < 3 else f"{names[0]} et al."

    @property
    def year(self) -> str:
        return self.fields.get("year", "n.d.")

    def __str__(self) -> str:
        """As in a list of references."""
        fields = {k: re.sub("[{}]", "", v).replace("--", "–") for k, v in self.fields.items()}
        place = ("journal", "booktitle", "howpublished", "series", "volume", "pages", "publisher")
        parts = [
            f"{fields['author'].replace(' and ', '; ')} ({self.year})",
            fields["title"],
            ", ".join(fields[name] for name in place if name in fields),
        ]
        sentences = [part if part.endswith("?") else f"{part}." for part in parts if part]
        address = f"doi:{fields['doi']}" if "doi" in fields else fields.get("url", "")
        return " ".join([*sentences, address]).strip()


@cache
def references() -> dict[str, Reference]:
    from pybtex.database import parse_file

    found = {}
    for key, entry in parse_file(
        environment.DATA / "references.bib", encoding="utf-8"
    ).entries.items():
        people = entry.persons["author"]
        fields = {"author": " and ".join(map(str, people)), **entry.fields}
        surnames = [" ".join([*one.prelast_names, *one.last_names]) for one in people]
        found[key] = Reference(key, entry.type, fields, surnames)
    return found


class Citations:
    """Writes citations by key, and remembers them, so that the references are just those cited."""

    def __init__(self) -> None:
        self._keys: set[str] = set()

    def __call__(self, *keys: str) -> str:
        """As in "(Post, 2018; Men et al., 2024)"."""
        return f"({'; '.join(f'{one.authors}, {one.year}' for one in map(self._cited, keys))})"

    def in_text(self, key: str) -> str:
        """As in "Post (2018)"."""
        reference = self._cited(key)
        return f"{reference.authors} ({reference.year})"

    def _cited(self, key: str) -> Reference:
        self._keys.add(key)
        return references()[key]

    @property
    def references(self) -> list[Reference]:
        return sorted((references()[key] for key in self._keys), key=str)
