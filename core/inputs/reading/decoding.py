"""Decode a file a block at a time, in the encoding that the user gives or chardet detects."""

import codecs
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, pairwise

from ...errors import LayerscopeError, LimitError
from .files import InputFile

MAX_LINE = 10_000_000
# What editors and spreadsheets save in. With rarer candidates, short files are often misread:
# ISO-8859-2, for one, is taken for Polish tables in Windows-1250.
COMMON_ENCODINGS = (
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-8-sig", "ascii", "mac-roman"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1258", "cp874"),
    *("koi8-r", "cp932", "euc-jp", "cp949", "gb18030", "big5hkscs"),
)
# These may declare any encoding, and chardet reads the declaration.
_MARKUP = (".html", ".htm", ".xhtml", ".xml", ".tei", ".tmx")
_ADVICE = "Save it as UTF-8 (in Excel: CSV UTF-8), or give its encoding (--encoding)."


class TextFile:
    """A file read as text. `encoding` is a name to display, final once the whole file is read."""

    def __init__(self, file: InputFile) -> None:
        self.file, self.name, self.encoding = file, file.name, "UTF-8"

    @cached_property
    def head(self) -> str:
        """The start of the text, which is enough to recognise its format."""
        return next(self.blocks(), "")[:100_000].lstrip()

    def blocks(self) -> Iterator[str]:
        line, is_ascii = 1, True
        for block, following in pairwise(chain(self.file.blocks(), [b""])):
            # A file is never held whole, and its first accent may come in any block.
            if is_ascii:
                encoding = self.file.encoding or _detect(block + following, self.file)
                decoder = codecs.getincrementaldecoder(encoding)()
            try:
                text = decoder.decode(block, final=not following)
            except UnicodeError as error:
                line += block.count(b"\n", 0, getattr(error, "start", 0))
                raise LayerscopeError(
                    f"{self.name}, line {line:,}: the text is not {_shown(encoding)}. {_ADVICE}"
                ) from None
            if "\x00" in text:
                raise _not_text(self.name)
            line += text.count("\n")
            is_ascii = is_ascii and text.isascii() and len(text) == len(block)
            if not is_ascii:
                self.encoding = _shown(encoding)
            # A byte-order mark may be repeated, where files were joined. DOS ends files with ^Z.
            if text := text.replace("\ufeff", "").replace("\x1a", ""):
                yield text

    def lines(self, ending: str = "", longest: int = MAX_LINE) -> Iterator[str]:
        """Yield lines with their line ends: LF, CR LF or CR, or only `ending` if it is given."""
        rest, count = "", 0
        for block in self.blocks():
            *whole, rest = _split(rest + block, ending)
            if max(map(len, [rest, *whole])) > longest:
                at = next(n for n, line in enumerate([*whole, rest], 1) if len(line) > longest)
                raise LimitError(
                    f"{self.name}, line {count + at:,} is past the limit of {longest:,} "
                    "characters. Check that this is the right file, and break the line."
                )
            count += len(whole)
            yield from whole
        if rest:
            yield rest


def encoding_notes(texts: Iterable[TextFile | None]) -> list[str]:
    """Write a note for each encoding other than UTF-8, naming the files that were read in it."""
    names = defaultdict(list)
    for text in texts:
        if text and text.encoding != "UTF-8":
            names[text.encoding].append(text.name)
    return [
        f"Read as {encoding}: {', '.join(files[:3])}"
        + (f" and {len(files) - 3:,} more" if len(files) > 3 else "")
        + ". If letters look wrong, give the right encoding (--encoding)."
        for encoding, files in names.items()
    ]


def _detect(content: bytes, file: InputFile) -> str:
    import chardet

    candidates = None if file.suffix in _MARKUP else COMMON_ENCODINGS
    found = chardet.detect(
        content, max_bytes=len(content), include_encodings=candidates, prefer_superset=True
    )
    if found["encoding"] is None:
        raise _not_text(file.name)
    return found["encoding"]


def _shown(encoding: str) -> str:
    codec = codecs.lookup(encoding).name
    return codec.upper().removesuffix("-SIG") if codec.startswith("utf") else encoding


def _not_text(name: str) -> LayerscopeError:
    return LayerscopeError(f"{name} is not a text file. {_ADVICE}")


def _split(text: str, ending: str) -> list[str]:
    """Split into lines. The last may be unfinished: its CR may be the first half of a CR LF."""
    if not ending:
        return io.StringIO(text, newline="").readlines()
    *whole, rest = text.split(ending)
    return [*(line + ending for line in whole), rest]
