"""Which languages a parallel text names, for a form to fill in."""

import glob
import re
from collections.abc import Iterator
from pathlib import Path

from ...errors import LayerscopeError
from ..reading import files
from ..reading.decoding import TextFile
from ..reading.files import InputFile
from ..tables.columns import Columns, UnclearColumnsError
from ..tables.table import SUFFIXES, read_table
from . import languages
from .formats import MAX_BYTES

_IN_TMX = re.compile(r"""<tuv\b[^>]*lang=["']([A-Za-z]+)""")
_NO_SUCH_COLUMN = Columns({"none": ("\0",)}, ("none",))


def _headings(file: InputFile) -> list[str]:
    try:
        return read_table(file, _NO_SUCH_COLUMN).headings
    except UnclearColumnsError as error:
        return error.headings
    except LayerscopeError:
        return []


def _named_in(file: InputFile) -> Iterator[str | None]:
    if file.suffix == ".tmx":
        yield from map(str.lower, _IN_TMX.findall(TextFile(file).head))
        return
    if file.suffix in SUFFIXES:
        yield from map(languages.code_of, _headings(file))
    yield from map(languages.code_of, re.split(r"[._/ -]", file.name))


def named_languages(path: Path) -> list[str]:
    """The codes in its headings or its files' names, with the likeliest source and target first.

    A table and a name such as de-en give an order. Otherwise English is taken for the target.
    """
    with files.list_files(path, MAX_BYTES) as listed:
        named = [list(dict.fromkeys(filter(None, _named_in(file)))) for file in listed]
    if path.is_file() and len(named) == len(named[0]) == 1:  # The other file may be beside it.
        others = path.parent.glob(f"{glob.escape(path.stem)}.*")
        named += [[code] for one in sorted(others) if (code := languages.code_of(one.suffix))]
    found = list(
        dict.fromkeys(code for own in sorted(named, key=len, reverse=True) for code in own)
    )
    if "en" in found and all(len(own) < 2 for own in named):
        found.remove("en")
        found.insert(1, "en")
    return found
