"""Find the column for each role (such as word or context), by heading or by the user's choice."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from ...errors import LayerscopeError

Choices = Mapping[str, str]
"""The user's column for each role: a heading, a number from 1 (with no header), or "" for none."""
Among = Literal["table", "token lines", "files"]
"""What a user chooses among: the columns of a table or of a file with a token a line, or files."""


class UnclearColumnsError(LayerscopeError):
    """The user must choose. `headings` is the row most likely to be the header, or files' names."""

    def __init__(
        self, message: str, headings: Sequence[str], among: Among = "table", /, **remedy: object
    ) -> None:
        super().__init__(message, **remedy)
        self.headings, self.among = [heading.strip() for heading in headings], among


class RivalColumnsError(UnclearColumnsError):
    """Two columns have headings that suit one role."""


@lru_cache(maxsize=1024)
def fold(heading: str) -> str:
    """Remove case, accents, spaces and punctuation, so that headings can be compared."""
    letters = unicodedata.normalize("NFKD", heading[:200].casefold())
    return "".join(letter for letter in letters if letter.isalnum()) or heading.strip()


def parse_choices(written: Iterable[str]) -> dict[str, str]:
    """Parse the values of --column, such as word=Lemma. Several for the text are joined."""
    parts = [one.partition("=") for one in written]
    if bad := [role for role, sign, _ in parts if not sign]:
        raise LayerscopeError(f'The column "{bad[0]}" needs a role and a heading: word=Lemma.')
    chosen = {role.strip(): heading.strip() for role, _, heading in parts}
    if "text" in chosen:
        chosen["text"] = "+".join(name.strip() for role, _, name in parts if role.strip() == "text")
    return chosen


def columns_in_words(used: Mapping[str, str]) -> str:
    return ", ".join(f'{role} = "{name}"' for role, name in used.items())


@dataclass(frozen=True)
class Columns:
    """The headings accepted for each role. If a table has a role's first heading, that one wins."""

    headings: Mapping[str, Sequence[str]]
    required: Sequence[str]
    chosen: Choices = field(default_factory=dict)

    def with_choices(self, chosen: Choices) -> "Columns":
        for role, heading in chosen.items():
            if role not in self.headings or (not heading and role in self.required):
                raise LayerscopeError(
                    f'"{role}={heading}" chooses no column. Give a heading for one of: '
                    f"{', '.join(self.headings)}."
                )
        return replace(self, chosen={role: str(heading) for role, heading in chosen.items()})

    @property
    def numbered(self) -> dict[str, int]:
        """Each role's position if the user chose every column by number; otherwise empty."""
        given = {role: heading for role, heading in self.chosen.items() if heading}
        if set(self.required) <= set(given) and all(map(str.isdecimal, given.values())):
            return {role: int(number) - 1 for role, number in given.items()}
        return {}

    def _candidates(self, cells: Sequence[str]) -> dict[str, list[int]]:
        folded, taken = list(map(fold, cells)), set(map(fold, self.chosen.values()))
        found = {}
        for role, usual in self.headings.items():
            accepted = [heading for heading in usual if heading not in taken]
            if role in self.chosen:
                accepted = [fold(self.chosen[role])]
            elif usual[0] in folded and usual[0] in accepted:
                accepted = [usual[0]]
            if places := [at for at, cell in enumerate(folded) if cell and cell in accepted]:
                found[role] = places
        return found

    def is_header(self, cells: Sequence[str]) -> bool:
        """Whether these cells could be the header."""
        needed = {*self.required, *(role for role, heading in self.chosen.items() if heading)}
        return needed <= self._candidates(cells).keys()

    def required_places(self, cells: Sequence[str]) -> set[int]:
        """Find the positions of the cells that could head a required column."""
        found = self._candidates(cells)
        return {at for role in self.required for at in found.get(role, [])}

    def locate(self, header: Sequence[str], place: str) -> dict[str, int]:
        """Find each role's position in a header. `place` names the header in error messages."""
        found = self._candidates(header)
        for role, places in found.items():
            names = [header[at].strip() for at in places]
            if len(set(map(fold, names))) < len(names):
                raise LayerscopeError(f'{place}: two columns are named "{names[0]}". Rename one.')
            if len(names) > 1:
                raise RivalColumnsError(
                    f'{place}: both "{names[0]}" and "{names[1]}" could be the {role} column. '
                    "Choose one.",
                    header,
                    columns={role: names[0]},
                )
        return {role: places[0] for role, places in found.items()}

    def not_found(self, name: str, head: Sequence[Sequence[str]]) -> LayerscopeError:
        """Build the error for a table whose first rows, `head`, include no usable header."""
        widths = [sum(bool(cell.strip()) for cell in row) for row in head]
        wanted = [
            self.chosen.get(role, role) for role in dict.fromkeys([*self.required, *self.chosen])
        ]
        needed = " and ".join(f'"{heading}"' for heading in wanted if heading)
        start = f"{name} has no header with the column{'s' * (len(wanted) > 1)} {needed}"
        if not any(widths):
            return LayerscopeError(f"{name} is empty. Give a file that has rows in it.")
        usual = sorted(filter(None, widths))[sum(map(bool, widths)) // 2]
        row = next(row for row, width in zip(head, widths, strict=True) if width >= usual)
        return UnclearColumnsError(
            f"{start}; it has: {', '.join(cell.strip()[:40] for cell in row[:12])}. Name them in "
            "the first row, or choose them: by heading, or by number if there is no header.",
            row,
            columns=dict.fromkeys(self.required, "HEADING"),
        )
