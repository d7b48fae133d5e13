"""Read one split's sentence pairs from two aligned files, a table or TMX."""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from ...errors import LayerscopeError, LimitError
from ..reading import markup
from ..reading.decoding import TextFile
from ..reading.docx import open_text
from ..reading.files import InputFile
from ..tables.columns import Choices, Columns, UnclearColumnsError, fold
from ..tables.table import Row, Table, is_binary, read_table, skipped_notes
from . import languages, tmx
from .file_names import SplitFiles

MAX_PAIRS, MAX_BYTES, MAX_SENTENCE = 10_000_000, 2 * 2**30, 100_000
_IWSLT_TAG = re.compile(
    r"\s*</?(doc|url|keywords|speaker|talkid|title|description|reviewer|translator)\b"
)
_SEGMENT = re.compile(r"<seg\b[^>]*>(.*?)</seg>", re.DOTALL)
_SOURCE = ("source", "src", "original", "sourcetext", "quelle", "ausgangstext", "sourcesentence")
_TARGET = (
    *("target", "tgt", "trg", "translation", "targettext", "targetsentence"),
    *("cible", "traduction", "ziel", "ubersetzung"),
)
_SOURCE_LANGUAGE = ("sourcelang", "sourcelanguage", "srclang", "sourcelocale")
_TARGET_LANGUAGE = ("targetlang", "targetlanguage", "tgtlang", "trglang", "targetlocale")
Pair = tuple[str, str]
_Sides = Iterator[Sequence[str]]


@dataclass
class Split:
    """The pairs of one split. Its readers fill in the rest."""

    pairs: list[Pair] = field(default_factory=list)
    dropped: int = 0
    format: str = ""
    notes: list[str] = field(default_factory=list)
    headings: tuple[str, ...] = ()
    used: Choices = field(default_factory=dict)
    is_directed: bool = False
    texts: list[TextFile | None] = field(default_factory=list)


def read_split(found: SplitFiles, source: str, target: str, columns: Choices) -> Split:
    """Read pairs from a file for each language, or from files that hold both."""
    files, part = found.files, Split(is_directed=found.is_directed)
    sides: _Sides
    if found.naming is None:
        sides = chain.from_iterable(_bilingual(one, source, target, columns, part) for one in files)
    else:
        sides = _aligned(open_text(files[0]), open_text(files[1]), part)
    for number, pair in enumerate(sides, start=1):
        if number > MAX_PAIRS:
            raise _too_many(files[0].name)
        one, other = (" ".join(unicodedata.normalize("NFC", side).split()) for side in pair)
        if max(len(one), len(other)) > MAX_SENTENCE:
            raise LimitError(
                f"{files[0].name}, pair {number:,} is past the limit of {MAX_SENTENCE:,} "
                "characters. Give one sentence in each."
            )
        if one and other:
            part.pairs.append((one, other))
        else:
            part.dropped += 1  # Both sides go, to keep the alignment.
    if not part.pairs:
        names = " and ".join(file.name for file in files)
        advice = "".join(part.notes[-1:]) or "Give a sentence and its translation on each line."
        raise LayerscopeError(f"{names} hold{'s' * (len(files) == 1)} no pair. {advice}")
    return part


def _bilingual(file: InputFile, source: str, target: str, columns: Choices, part: Split) -> _Sides:
    if is_binary(file) or markup.root_of(text := TextFile(file)) != "tmx":
        return _table(file, source, target, columns, part)
    part.format, part.texts = f"{text.encoding}, TMX", [text]
    return tmx.pairs(text, [columns.get(code, code) for code in (source, target)], part.notes)


def _too_many(name: str) -> LimitError:
    return LimitError(f"{name} is past the limit of {MAX_PAIRS:,} pairs. Take a sample.")


def _lines(text: TextFile) -> list[str]:
    # Only a line feed ends a line: a stray carriage return or U+2028 must not add one.
    opening = text.head.rstrip()
    newline = "" if "\r" in opening and "\n" not in opening else "\n"
    lines = list(islice(text.lines(newline), MAX_PAIRS + 1))
    if len(lines) > MAX_PAIRS:
        raise _too_many(text.name)
    if text.file.suffix in (".xml", ".sgm"):  # IWSLT's and WMT's are often not well-formed XML.
        return [html.unescape(segment) for segment in _SEGMENT.findall("".join(lines))]
    if ".tags." in text.file.plain_name:
        return [line for line in lines if not _IWSLT_TAG.match(line)]
    return lines


def _aligned(first: TextFile, second: TextFile, part: Split) -> _Sides:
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
    part.format = f"{' and '.join(dict.fromkeys([first.encoding, second.encoding]))}, aligned files"
    part.texts = [first, second]
    return zip(one, other, strict=True)


def _open_table(file: InputFile, source: str, target: str, chosen: Choices) -> tuple[Table, bool]:
    """Find the columns by language, or else as source and target, or else (if two) in order.

    Also return whether they were found by language.
    """
    roles = (source, target)
    own = {code: heading for code, heading in chosen.items() if code in roles}
    named = Columns({code: languages.headings(code) for code in roles}, roles).with_choices(own)
    by_role = Columns({source: _SOURCE, target: _TARGET}, roles)
    if own:
        return read_table(file, named), True
    try:
        table = read_table(file, named, by_role)
        return table, named.is_header(table.headings)
    except UnclearColumnsError as error:
        cells = list(map(fold, filter(None, error.headings)))
        if len(cells) != 2 or any(map(languages.code_of, cells)):
            raise
    if not is_binary(file) and languages.code_of(TextFile(file).head.splitlines()[0]):
        raise LayerscopeError(
            f"{file.name} has a column for one language only. Add the other beside it."
        )
    table = read_table(file, by_role.with_choices({source: "1", target: "2"}))
    table.notes.append(
        f"{file.name} names no language, so column 1 is read as {source}, column 2 as "
        f"{target}, and the first row as a pair."
    )
    return table, False


def _stated_languages(row: Row) -> list[str]:
    """Read the languages that a row gives in columns such as source_lang and target_lang."""
    cells = {fold(heading): value for heading, value in row.others.items()}
    roles = (_SOURCE_LANGUAGE, _TARGET_LANGUAGE)
    return [next((cells[name] for name in names if name in cells), "") for names in roles]


def _table(file: InputFile, source: str, target: str, chosen: Choices, part: Split) -> _Sides:
    table, names_languages = _open_table(file, source, target, chosen)
    has_codes = not names_languages and all(
        set(names) & set(map(fold, table.headings))
        for names in (_SOURCE_LANGUAGE, _TARGET_LANGUAGE)
    )
    # With stand-ins for the languages, such as src and tgt, the stated ones cannot be matched.
    has_codes = has_codes and fold(source) not in _SOURCE
    part.format, part.headings = table.description, tuple(table.headings)
    part.texts.append(table.text)
    part.used = table.chosen
    part.is_directed = not names_languages and not has_codes
    for row in table.rows:
        stated = _stated_languages(row) if has_codes else []
        if not any(stated) or all(map(languages.matches, stated, (source, target))):
            yield row.cells[source], row.cells[target]
        elif all(map(languages.matches, stated, (target, source))):
            yield row.cells[target], row.cells[source]
        else:
            table.skipped[row.number] = f"its languages are {' and '.join(stated)}."
    part.notes += [*table.notes, *skipped_notes(file.name, table.skipped)]
