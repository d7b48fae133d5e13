"""The works in data/references.bib, and a record of those that a text cites."""

import re
from dataclasses import dataclass
from functools import cache

from . import environment

_ENTRY = re.compile(r"^@\w+\{(\w+),\n.*?^\}", re.MULTILINE | re.DOTALL)
_FIELD = re.compile(r"^  (\w+) = \{(.*)\},$", re.MULTILINE)


@dataclass(frozen=True)
class Reference:
    bibtex: str

    @property
    def fields(self) -> dict[str, str]:
        """Each field as plain text."""
        found = _FIELD.findall(self.bibtex)
        return {name: re.sub("[{}]", "", value).replace("--", "–") for name, value in found}

    @property
    def authors(self) -> str:
        """As in a citation: "Post", "Li and Luo" or "Men et al."."""
        surnames = [name.partition(",")[0] for name in self.fields["author"].split(" and ")]
        return " and ".join(surnames) if len(surnames) < 3 else f"{surnames[0]} et al."

    @property
    def year(self) -> str:
        return self.fields.get("year", "n.d.")

    def __str__(self) -> str:
        """As in a list of references."""
        fields = self.fields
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
    text = (environment.DATA / "references.bib").read_text("utf-8")
    return {entry[1]: Reference(entry[0]) for entry in _ENTRY.finditer(text)}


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
