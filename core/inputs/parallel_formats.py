"""Read one split's sentence pairs from two aligned files, a table or TMX."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from ..errors import LayerscopeError, LimitError
from . import languages, markup
from .columns import Choices, Columns, UnclearColumnsError, fold
from .decoding import TextFile
from .files import InputFile
from .tables import read_table, skipped_notes
from .workbooks import is_workbook

MAX_PAIRS, MAX_BYTES, MAX_SENTENCE = 10_000_000, 2 * 2**30, 100_000
_IWSLT_TAG = re.compile(
    r"\s*</?(doc|url|keywords|speaker|talkid|title|description|reviewer|translator)\b"
)
_SEGMENT = re.compile(r"<seg\b[^>]*>(.*?)</seg>", re.DOTALL)
_TMX_CODES = {"bpt", "ept", "it", "ph", "ut"}
_SOURCE = ("source", "src", "original", "sourcetext", "quelle", "ausgangstext")
_TARGET = (
    *("target", "tgt", "trg", "translation", "targettext"),
    *("cible", "traduction", "ziel", "ubersetzung"),
)
Pair = tuple[str, str]


@dataclass
class Split:
    pairs: list[Pair]
    dropped: int = 0
    format: str = ""
    notes: list[str] = field(default_factory=list)
    headings: tuple[str, ...] = ()
    is_directed: bool = False


def read_split(files: Sequence[InputFile], source: str, target: str, columns: Choices) -> Split:
    """Read pairs from a file for each language, or from one file that holds both."""
    if len(files) == 2:
        part = _aligned(*map(TextFile, files))
    elif not is_workbook(files[0]) and markup.root_of(TextFile(files[0])) == "tmx":
        part = _tmx(TextFile(files[0]), [columns.get(code, code) for code in (source, target)])
    else:
        part = _table(files[0], source, target, columns)
    if not part.pairs:
        names = " and ".join(file.name for file in files)
        raise LayerscopeError(
            f"{names} hold{'s' * (len(files) == 1)} no pair. Give a sentence and its translation "
            "on each line."
        )
    return part


def _too_many(name: str) -> LimitError:
    return LimitError(f"{name} is past the limit of {MAX_PAIRS:,} pairs. Take a sample.")


def _clean_pairs(sides: Iterable[Sequence[str]], name: str) -> Split:
    """Normalise the pairs, and drop those with an empty side. Both sides go, to keep alignment."""
    part = Split([])
    for number, pair in enumerate(sides, start=1):
        if number > MAX_PAIRS:
            raise _too_many(name)
        one, other = (" ".join(unicodedata.normalize("NFC", side).split()) for side in pair)
        if max(len(one), len(other)) > MAX_SENTENCE:
            raise LimitError(
                f"{name}, pair {number:,} is past the limit of {MAX_SENTENCE:,} characters. Give "
                "one sentence in each."
            )
        if one and other:
            part.pairs.append((one, other))
        else:
            part.dropped += 1
    return part


def _lines(text: TextFile) -> list[str]:
    # Only a line feed ends a line: a stray carriage return or U+2028 must not add one.
    opening = text.head.rstrip()
    ending = "\r" if "\r" in opening and "\n" not in opening else "\n"
    lines = list(islice(text.lines(ending, MAX_SENTENCE), MAX_PAIRS + 1))
    if len(lines) > MAX_PAIRS:
        raise _too_many(text.name)
    if text.file.suffix == ".xml":  # IWSLT's XML is often not well-formed, so no parser is used.
        return [html.unescape(segment) for segment in _SEGMENT.findall("".join(lines))]
    if ".tags." in text.file.plain_name:
        return [line for line in lines if not _IWSLT_TAG.match(line)]
    return lines


def _aligned(first: TextFile, second: TextFile) -> Split:
    one, other = _lines(first), _lines(second)
    # Blank lines at the end of one file cannot move any pair.
    for longer, shorter in ((one, other), (other, one)):
        if not any(map(str.strip, longer[len(shorter) :])):
            del longer[len(shorter) :]
    if len(one) != len(other):
        raise LayerscopeError(
            f"{first.name} has {len(one):,} lines and {second.name} has {len(other):,}. Line "
            "n of one must translate line n of the other: find where they diverge, and fix it."
        )
    part = _clean_pairs(zip(one, other, strict=True), first.name)
    part.format = f"{' and '.join(dict.fromkeys([first.encoding, second.encoding]))}, aligned files"
    return part


def _table(file: InputFile, source: str, target: str, chosen: Choices) -> Split:
    """Find the columns by language, or else as source and target, or else (if two) in order."""
    roles = (source, target)
    own = {code: heading for code, heading in chosen.items() if code in roles}
    named = Columns({code: languages.headings(code) for code in roles}, roles).with_choices(own)
    try:
        table, is_directed = read_table(file, named), False
    except UnclearColumnsError as error:
        cells = list(map(fold, filter(None, error.headings)))
        by_role = Columns({source: _SOURCE, target: _TARGET}, roles)
        if own or any(map(languages.is_name, cells)):
            raise
        if not by_role.is_header(cells) and len(cells) != 2:
            raise
        first_line = "" if is_workbook(file) else TextFile(file).head.splitlines()[0]
        if languages.is_name(fold(first_line)):
            raise LayerscopeError(
                f"{file.name} has a column for one language only. Add the other beside it."
            ) from None
        order = {} if by_role.is_header(cells) else {source: "1", target: "2"}
        table, is_directed = read_table(file, by_role.with_choices(order)), True
        if order:
            table.notes.append(
                f"{file.name} names no language, so column 1 is read as {source}, column 2 as "
                f"{target}, and the first row as a pair."
            )
    skipped: dict[int, str] = {}

    def sides() -> Iterator[Pair]:
        for number, row in table.rows:
            if isinstance(row, str):
                skipped[number] = row
            else:
                yield row[source], row[target]

    part = _clean_pairs(sides(), file.name)
    part.format, part.headings = table.description, tuple(table.headings)
    part.notes, part.is_directed = [*table.notes, *skipped_notes(file.name, skipped)], is_directed
    return part


def _units(text: TextFile) -> Iterator[dict[str, str]]:
    """Yield each translation unit's text by language, without its formatting codes."""
    inside: list[str] = []
    unit: dict[str, str] = {}
    language = ""
    for kind, value, attributes in markup.events(text):
        if kind == markup.START:
            inside.append(value)
            if value == "tuv":
                language = attributes.get("xml:lang", attributes.get("lang", "")).lower()
                language = language.replace("_", "-")
                unit[language] = ""
        elif kind == markup.END:
            if inside.pop() == "tu":
                yield unit
                unit = {}
        elif "seg" in inside and language in unit and _TMX_CODES.isdisjoint(inside):
            unit[language] += value


def _tmx(text: TextFile, codes: Sequence[str]) -> Split:
    """Read TMX. "fr" also matches "fr-CA"; if a unit has several variants, the first is used."""
    seen: Counter[str] = Counter()
    wanted = [code.lower().replace("_", "-") for code in codes]

    def variants(among: Iterable[str], code: str) -> list[str]:
        return sorted((v for v in among if f"{v}-".startswith(f"{code}-")), key=code.__ne__)

    def sides() -> Iterator[list[str]]:
        for unit in _units(text):
            seen.update(unit.keys())
            yield [next((unit[v] for v in variants(unit, code)), "") for code in wanted]

    part = _clean_pairs(sides(), text.name)
    part.format = f"{text.encoding}, TMX"
    for code in wanted:
        if not (found := variants(seen, code)):
            raise LayerscopeError(
                f'{text.name} has no "{code}". Its languages: {", ".join(sorted(seen)) or "none"}.'
            )
        if len(found) > 1:
            part.notes.append(
                f"{text.name}: {' and '.join(found)} are all read as {code}. To keep to one: "
                f"--column {code}={found[-1]}"
            )
    return part
