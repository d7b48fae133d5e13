"""Writing a result's export to a folder, and taking in a result's zip."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from .. import environment
from ..charts.figure import IMAGE_FORMATS
from ..errors import LayerscopeError
from ..progress import Progress, silent
from ..store import archives, atomic
from ..store.results import StoredResult
from ..studies.view import figures_in
from . import contents, report
from .contents import Result
from .spreadsheet import to_csv


def export_result(
    result: str | Result, to: str | Path, *, as_zip: bool = False, progress: Progress = silent
) -> list[Path]:
    """Write every table as CSV, every figure as SVG, PNG and PDF, and report.html.

    With `as_zip`, write instead the one zip that `import_result` takes. Files of the same names are
    replaced, and others are left alone. Returns the paths written.
    """
    environment.require_writable("write an export")
    opened, folder = contents.open_result(result), Path(to).expanduser()
    if folder.is_file():
        raise LayerscopeError(f"{folder} is a file. Give a folder to export to.")
    folder.mkdir(parents=True, exist_ok=True)
    files = (
        iter([(f"{opened.id}.zip", archives.pack(opened.stored))])
        if as_zip
        else _files(opened, progress)
    )
    written = []
    for name, content in files:
        # A name can hold a language pair, which an imported result may spell as it likes.
        written.append(folder / re.sub(r"[^\w.-]", "_", name))
        atomic.write_bytes(written[-1], content)
    return written


def _files(result: Result, progress: Progress) -> Iterator[tuple[str, bytes]]:
    sections = contents.sections(result)
    for name, table in contents.all_tables(result, sections).items():
        yield f"{name}.csv", to_csv(table, labelled=table.index.name is not None)
    figures = figures_in(sections)
    for done, (name, figure) in enumerate(figures.items()):
        progress("Drawing the figures", done, len(figures))
        for suffix in IMAGE_FORMATS:
            yield f"{name}.{suffix}", figure.image(suffix)
    yield "report.html", report.page(result.stored, sections)


def report_of(stored: StoredResult) -> bytes:
    return report.page(stored, contents.sections(contents.read(stored)))


def take_in(source: Path | IO[bytes], name: str) -> tuple[StoredResult, bool]:
    """The result of a zip, and whether it is new here."""
    return archives.unpack(source, name, _try_out)


def _try_out(stored: StoredResult) -> None:
    """Read all that the screens and an export would."""
    result = contents.read(stored)
    contents.tables(result)
    result.to_json()
    report.record(stored)
    dict(result.arguments)


def import_result(path: str | Path) -> Result:
    """Check a result's zip and add it to your results. One already among them stays as it is."""
    file = Path(path).expanduser()
    if not file.is_file():
        raise LayerscopeError(f"{path}: there is no such file. Give the zip of a result.")
    return contents.read(take_in(file, file.name)[0])
