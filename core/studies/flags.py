"""The kinds of setting. Each says how a value is checked, and how a command line writes it."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import chain
from numbers import Integral
from pathlib import Path
from typing import Any, ClassVar, Literal, cast

from ..errors import LayerscopeError
from ..inputs.tables.columns import parse_choices


@dataclass(frozen=True)
class Flag:
    """A setting that is one piece of text, such as a name or a path. The other kinds extend it.

    An "input" setting says what is analysed, a "method" setting how, and a "machine" setting
    where. The repeat command has the first two kinds, and the manifest's `settings` the second.
    """

    help: str
    _: KW_ONLY
    role: Literal["input", "method", "machine"] = "method"
    label: str = ""  # In a form, if not the setting's own name.
    phrase: str = ""  # In a result's title, when the value is not the default. {} is the value.
    name: str = ""  # On the command line, if not the setting's own name.
    choices: Sequence[str] = ()

    command_line_type: ClassVar[Any] = str
    metavar: ClassVar[str | None] = None

    def parse(self, setting: str, value: Any) -> Any:
        """Check a value from Python, a form or the command line, and return its standard form."""
        if self.choices and value not in self.choices:
            raise LayerscopeError(
                f'The {setting} "{value}" is unknown. Choose from: {", ".join(self.choices)}.'
            )
        return value

    def option(self, setting: str) -> str:
        return f"--{self.name or setting.replace('_', '-')}"

    def arguments(self, setting: str, value: Any) -> list[str]:
        """Write the value as command-line arguments."""
        return [self.option(setting), str(value)]


@dataclass(frozen=True)
class Number(Flag):
    """A whole number within limits."""

    low: int
    high: int

    command_line_type = int

    def parse(self, setting: str, value: Any) -> int:
        if not isinstance(value, Integral) or not self.low <= int(value) <= self.high:
            raise LayerscopeError(
                f"{setting} is {value!r}. Give a whole number from {self.low} to {self.high:,}."
            )
        return int(value)


class Switch(Flag):
    """On or off."""

    command_line_type = bool

    def parse(self, setting: str, value: Any) -> bool:
        return bool(value)

    def arguments(self, setting: str, value: Any) -> list[str]:
        return [self.option(setting if value else f"no_{setting}")]


class Repeated(Flag):
    """One name or path, or several: the flag is repeated for each."""

    command_line_type = list[str]

    def parse(self, setting: str, value: Any) -> list[str | Path]:
        return [value] if isinstance(value, str | Path) else list(value)

    def arguments(self, setting: str, value: Any) -> list[str]:
        return [word for item in value for word in (self.option(setting), str(item))]


class OneOrMore(Flag):
    """A command's argument: usually one name or path, and sometimes a list of them."""

    command_line_type = list[str]

    def parse(self, setting: str, value: Any) -> Any:
        if isinstance(value, str | Path):
            return value
        return next(iter(value)) if len(value) == 1 else list(value)


class CommaList(Flag):
    """A list, which may also be written a,b,c. An item that holds a comma goes in "quotes"."""

    def parse(self, setting: str, value: str | int | Iterable[object] | None) -> tuple[str, ...]:
        items = () if value is None else value
        if isinstance(value, str | Integral):
            items = chain.from_iterable(csv.reader(str(value).splitlines(), skipinitialspace=True))
        return tuple(
            str(item).strip() for item in cast(Iterable[object], items) if str(item).strip()
        )

    def arguments(self, setting: str, value: Any) -> list[str]:
        csv.writer(line := io.StringIO(), lineterminator="").writerow(value)
        return [self.option(setting), line.getvalue()]


class Columns(Flag):
    """Which column of a table plays which role: a mapping, or a list of "role=heading"."""

    command_line_type = list[str]
    metavar = "ROLE=HEADING"

    def parse(self, setting: str, value: Any) -> dict[str, str]:
        if not isinstance(value, Mapping):
            return parse_choices(value)
        return {k: "+".join(v) if isinstance(v, list | tuple) else v for k, v in value.items()}

    def arguments(self, setting: str, value: Any) -> list[str]:
        pairs = (f"{role}={heading}" for role, heading in value.items())
        return [word for pair in pairs for word in (self.option(setting), pair)]
