"""Decode a file a block at a time, in the encodings that editors and spreadsheets use."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain

from ..errors import LayerscopeError, LimitError
from .files import InputFile

MAX_LINE = 10_000_000
# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32", "UTF-32"),
    (codecs.BOM_UTF32_BE, "utf-32", "UTF-32"),
    (codecs.BOM_UTF8, "utf-8-sig", "UTF-8"),
    (codecs.BOM_UTF16_LE, "utf-16", "UTF-16"),
    (codecs.BOM_UTF16_BE, "utf-16", "UTF-16"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_NON_ASCII_RUN = re.compile(rb"[\x80-\xff]+")
_LETTER_IN_UTF8 = re.compile(rb"\xc3[\x80-\xbf]|\xe2\x80[\x80-\xbf]")
# Mac Roman's lower-case accents are punctuation or capitals in Windows-1252: "caf\x8e", "tr\x8fs".
_MAC_ACCENT = re.compile(rb"[a-z][\x87-\x8b\x8d-\x90\x9d\x9f]|[\x87-\x89\x8d\x8f\x90][a-z]")
_STATED = re.compile(rb"""<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)""", re.I)
_ADVICE = "Save it as UTF-8 (in Excel: CSV UTF-8)."


class TextFile:
    """A file read as text. `encoding` is a name to display, final once the whole file is read."""

    def __init__(self, file: InputFile) -> None:
        self.file, self.name, self.encoding = file, file.name, "UTF-8"

    @cached_property
    def head(self) -> str:
        """The start of the text, which is enough to recognise its format."""
        return next(self.blocks(), "")[:100_000].lstrip()

    def blocks(self) -> Iterator[str]:
        blocks = self.file.blocks()
        first = next(blocks, b"")
        codec, self.encoding = _declared(first)
        decoder, line, is_ascii = codecs.getincrementaldecoder(codec)(), 1, codec == "utf-8"
        for block in chain([first], blocks, [b""]):
            try:
                text = decoder.decode(block, final=not block)
            except UnicodeDecodeError as error:
                if not (is_ascii and (other := _other_encoding(first, error.object))):
                    _refuse_binary(block[:4096].decode(codec, "ignore"), self.name)
                    line += error.object.count(b"\n", 0, error.start)
                    raise LayerscopeError(
                        f"{self.name}, line {line}: the text is not {self.encoding}, and its "
                        f"encoding cannot be identified. {_ADVICE}"
                    ) from None
                decoder, self.encoding = codecs.getincrementaldecoder(other)(), other
                text = decoder.decode(error.object)
            _refuse_binary(text, self.name)
            line, is_ascii = line + text.count("\n"), is_ascii and text.isascii()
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


def _split(text: str, ending: str) -> list[str]:
    """Split into lines. The last may be unfinished: its CR may be the first half of a CR LF."""
    if not ending:
        return io.StringIO(text, newline="").readlines()
    *whole, rest = text.split(ending)
    return [*(line + ending for line in whole), rest]


def _other_encoding(first: bytes, block: bytes) -> str | None:
    """Choose the encoding of a block that is not UTF-8, or return None if it is uncertain."""
    # An HTML or XML declaration is trusted only after UTF-8 fails, since editors leave stale ones.
    if stated := _STATED.search(first[:4096]):
        with suppress(LookupError, UnicodeError):
            name = codecs.lookup(stated[1].decode()).name
            name = "Windows-1252" if name in ("iso8859-1", "ascii") else name
            if not name.startswith("utf") and b"<".decode(name) == "<":
                codecs.getincrementaldecoder(name)().decode(block)
                return name
    return "Windows-1252" if _could_be_western(block) else None


def _declared(content: bytes) -> tuple[str, str]:
    for mark, codec, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return codec, encoding
    head = content[:4096]
    for zeros, codec in ((head[1::2], "utf-16-le"), (head[::2], "utf-16-be")):
        if zeros and zeros.count(0) > 0.6 * len(zeros):
            return codec, "UTF-16"
    return "utf-8", "UTF-8"


def _could_be_western(content: bytes) -> bool:
    """Look for signs of another encoding, since nearly any bytes decode as Windows-1252."""
    if re.search(rb"[\x81\x8d\x8f\x90\x9d]", content):
        return False
    if _LETTER_IN_UTF8.search(content) or _MAC_ACCENT.search(content):
        return False
    # Western accents stand alone or in pairs; Cyrillic, Greek or Chinese fill whole words.
    runs = [len(run) for run in _NON_ASCII_RUN.findall(content)]
    return sum(length for length in runs if length > 3) < 0.3 * sum(runs)


def _refuse_binary(text: str, name: str) -> None:
    if "\x00" in text or len(_CONTROL.findall(text)) > max(2, 0.02 * len(text)):
        raise LayerscopeError(f"{name} is not a text file. {_ADVICE}")
