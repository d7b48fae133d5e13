"""Which languages a parallel text names, for a form to fill in."""

import glob
import re
from collections.abc import Iterator
from pathlib import Path

from ..reading import files
from ..reading.decoding import TextFile
from ..reading.files import InputFile
from ..tables.table import SUFFIXES, headings_of
from . import languages
from .formats import MAX_BYTES

_IN_TMX = re.compile(r"""<tuv\b[^>]*lang=["']([A-Za-z]+)""")
_CODE_AT_THE_END = re.compile(r"\.(?!md|gz|xz)([a-z]{2})(?:\.gz|\.xz|\.bz2)?$")


def _named_in(file: InputFile) -> Iterator[str | None]:
    if file.suffix == ".tmx":
        yield from map(str.lower, _IN_TMX.findall(TextFile(file).head))
        return
    if file.suffix in SUFFIXES:
        yield from map(languages.code_of, headings_of(file))
    yield from map(languages.code_of, re.split(r"[._/ -]", file.name))
    yield from _CODE_AT_THE_END.findall(file.name)


def named_languages(path: Path) -> list[str]:
    """The codes in its headings or its files' names, with the likeliest source and target first.

    A table and a name such as de-en give an order. Otherwise English is taken for the target.
    """
    with files.list_files(path, MAX_BYTES) as listed:
        named = [list(dict.fromkeys(filter(None, _named_in(file)))) for file in listed]
    if path.is_file() and len(named) == len(named[0]) == 1:  # The other file may be beside it.
        stem = _CODE_AT_THE_END.sub("", path.name)
        others = sorted(path.parent.glob(f"{glob.escape(stem)}.*"))
        named += [_CODE_AT_THE_END.findall(one.name) for one in others]
    found = list(
        dict.fromkeys(code for own in sorted(named, key=len, reverse=True) for code in own)
    )
    if "en" in found and all(len(own) < 2 for own in named):
        found.remove("en")
        found.insert(1, "en")
    return found
