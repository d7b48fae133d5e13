"""Variables for a corpus's documents, from a table that has a row for each file."""

from dataclasses import replace
from pathlib import Path, PureWindowsPath

from ...errors import LayerscopeError
from ..reading import files
from ..tables.columns import Columns, UnclearColumnsError
from ..tables.table import read_table, skipped_notes
from ..text.tokens import normalise
from .corpus import Corpus

_MAX_BYTES = 50 * 2**20
_NAME_HEADINGS = (
    *("file", "filename", "files", "path", "fichier", "nomdufichier", "datei", "dateiname"),
    *("document", "name", "nom", "id"),
)
_COLUMNS = Columns({"file": _NAME_HEADINGS}, required=("file",))
_LISTED = 5


def _key(name: str) -> str:
    return normalise(name).strip().casefold().replace("\\", "/")


def _read(path: Path) -> tuple[dict[str, dict[str, str]], list[str]]:
    """Return each named file's values by heading, and notes on the reading."""
    if not path.is_file():
        raise LayerscopeError(f'"{path}": there is no such file. Give a table of file names.')
    rows: dict[str, dict[str, str]] = {}
    with files.only_table(path, _MAX_BYTES) as file:
        try:
            table = read_table(file, _COLUMNS)
        except UnclearColumnsError as error:
            raise LayerscopeError(
                f'{path.name} needs one column headed "file", with the files\' names. Its first '
                f"row is: {', '.join(cell[:40] for cell in error.headings[:12])}."
            ) from None
        for row in table.rows:
            values = {name: " ".join(normalise(v).split()) for name, v in row.others.items()}
            if not (name := _key(row.cells["file"])):
                table.skipped[row.number] = "it names no file."
            elif rows.setdefault(name, values) != values:
                raise LayerscopeError(
                    f'{path.name}, row {row.number}: "{row.cells["file"]}" is listed twice, with '
                    "different values. Keep one row."
                )
    notes = [*table.notes, *skipped_notes(path.name, table.skipped)]
    if table.text and table.text.encoding != "UTF-8":  # --encoding is the corpus's.
        advice = "If letters look wrong, save it as UTF-8 (in Excel: CSV UTF-8)."
        notes.append(f"Read as {table.text.encoding}: {path.name}. {advice}")
    return rows, notes


def _by_last_name(rows: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    """The rows whose names have folders, by the file's name alone, unless two share that."""
    found: dict[str, list[dict[str, str]]] = {}
    for name, values in rows.items():
        found.setdefault(PureWindowsPath(name).name, []).append(values)
    return {name: own[0] for name, own in found.items() if len(own) == 1}


def with_table(corpus: Corpus, path: Path) -> Corpus:
    """Add the table's other columns as variables. Case, folders and suffixes need not match."""
    rows, notes = _read(path)
    rows = _by_last_name(rows) | rows
    matched = []
    for document, file in zip(
        corpus.documents, corpus.metadata.get("file", corpus.documents), strict=True
    ):
        names = map(_key, (document, file, PureWindowsPath(file).stem))
        matched.append(next((rows[name] for name in names if name in rows), None))
    missing = [name for name, own in zip(corpus.documents, matched, strict=True) if own is None]
    examples = ", ".join(missing[:_LISTED]) + (", …" if len(missing) > _LISTED else "")
    if len(missing) == len(matched):
        raise LayerscopeError(
            f"{path.name} names none of the corpus's files, which are: {examples}"
        )
    if missing:
        notes.append(f"{path.name} has no row for {len(missing):,} of the documents: {examples}")
    headings = dict.fromkeys(heading for own in matched for heading in own or {})
    added = {name: [(own or {}).get(name, "") for own in matched] for name in headings}
    return replace(corpus, metadata=corpus.metadata | added, notes=(*corpus.notes, *notes))
