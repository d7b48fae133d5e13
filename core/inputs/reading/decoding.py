"""Decode a file a block at a time, in the encoding that the user gives or chardet detects."""

import codecs
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import dropwhile, islice

from ...errors import LayerscopeError, LimitError
from .files import InputFile

MAX_LINE = 10_000_000
# What editors and spreadsheets save in. With rarer candidates, short files are often misread:
# ISO-8859-2, for one, is taken for Polish tables in Windows-1250.
COMMON_ENCODINGS = (
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-8-sig", "mac-roman"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1258", "cp874"),
    *("koi8-r", "cp932", "euc-jp", "cp949", "gb18030", "big5hkscs"),
)
# These may declare any encoding, and chardet reads the declaration.
_MARKUP = (".html", ".htm", ".xhtml", ".xml", ".tei", ".tmx")
_ADVICE = "Save it as UTF-8 (in Excel: CSV UTF-8), or give its encoding."


class TextFile:
    """A file read as text."""

    def __init__(self, file: InputFile) -> None:
        self.file, self.name = file, file.name

    @cached_property
    def codec(self) -> str:
        return self.file.encoding or _detect(self.file)

    @property
    def encoding(self) -> str:
        """The name to display."""
        name = codecs.lookup(self.codec).name
        return name.upper().removesuffix("-SIG") if name.startswith("utf") else self.codec

    @cached_property
    def head(self) -> str:
        """The start of the text, which is enough to recognise its format."""
        return next(self.blocks(), "")[:100_000].lstrip()

    def read(self, limit: int | None = None) -> str:
        return "".join(self.blocks(limit))

    def blocks(self, limit: int | None = None) -> Iterator[str]:
        line = 1
        try:
            for text in codecs.iterdecode(self.file.blocks(limit), self.codec):
                if "\x00" in text:
                    raise _not_text(self.name)
                line += text.count("\n")
                # Files that were joined repeat the byte-order mark. DOS ends files with ^Z.
                yield text.replace("\ufeff", "").replace("\x1a", "")
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            raise LayerscopeError(
                f"{self.name}, line {line:,}: the text is not {self.encoding}. {_ADVICE}",
                encoding="NAME",
            ) from None

    def lines(self, newline: str = "") -> Iterator[str]:
        """Yield lines with their line ends: LF, CR LF or CR, or only LF if that is `newline`."""
        rest, count = "", 0
        for block in self.blocks():
            # The last line may be unfinished: even its CR may be the first half of a CR LF.
            *whole, rest = io.StringIO(rest + block, newline).readlines() or [""]
            count += len(whole)
            if len(rest) > MAX_LINE:
                raise LimitError(
                    f"{self.name}, line {count + 1:,} is past the limit of {MAX_LINE:,} "
                    "characters. Check that this is the right file, and break the line."
                )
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
        + ". If letters look wrong, give the right encoding."
        for encoding, files in names.items()
    ]


def _is_ascii(block: bytes) -> bool:
    return block.isascii() and b"\0" not in block  # UTF-16 has NULs.


def _detect(file: InputFile) -> str:
    import chardet

    # A file may be too large to hold, so chardet sees it from the block with its first accent.
    blocks = dropwhile(_is_ascii, file.blocks())
    if not (sample := b"".join(islice(blocks, 2))):
        return "utf-8"
    found = chardet.detect(
        sample,
        max_bytes=len(sample),
        include_encodings=None if file.suffix in _MARKUP else COMMON_ENCODINGS,
        prefer_superset=True,
    )
    if found["encoding"] is None:
        raise _not_text(file.name)
    return found["encoding"]


def _not_text(name: str) -> LayerscopeError:
    return LayerscopeError(f"{name} is not a text file. {_ADVICE}")
