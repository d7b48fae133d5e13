"""Writing a result's export to a folder, and importing a result's zip."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from .. import environment
from ..errors import LayerscopeError
from ..figures.figure import IMAGE_FORMATS
from ..progress import Progress, silent
from ..store import archives, atomic
from ..store.results import StoredResult
from ..studies import registry
from ..studies.result import Result
from ..studies.view import figures_in
from . import contents, report
from .spreadsheet import to_csv


def export_result(
    result: str | Result[Any], to: str | Path, *, as_zip: bool = False, progress: Progress = silent
) -> list[Path]:
    """Write every table as CSV, every figure as SVG, PNG and PDF, and report.html.

    With `as_zip`, write instead the one zip that `import_result` takes. Files of the same names are
    replaced, and others are left alone. Returns the paths written.
    """
    environment.require_writable("write an export")
    opened, folder = registry.open_result(result), Path(to).expanduser()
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
        # A name can hold a language pair, which in an imported result may be any text.
        written.append(folder / re.sub(r"[^\w.-]", "_", name))
        atomic.write_bytes(written[-1], content)
    return written


def _files(result: Result[Any], progress: Progress) -> Iterator[tuple[str, bytes]]:
    views = contents.report_views(result)
    for name, table in contents.all_tables(result, views).items():
        yield f"{name}.csv", to_csv(table, labelled=table.index.name is not None)
    figures = figures_in(views)
    for done, (name, figure) in enumerate(figures.items()):
        progress("Drawing the figures", done, len(figures))
        for suffix in IMAGE_FORMATS:
            yield f"{name}.{suffix}", figure.image(suffix)
    yield "report.html", report.page(result.stored, views)


def report_of(stored: StoredResult) -> bytes:
    return report.page(stored, contents.report_views(registry.read(stored)))


def import_zip(source: Path | IO[bytes], name: str) -> tuple[StoredResult, bool]:
    """Import a zip. Returns its result, and whether that is new here."""
    return archives.unpack(source, name, _check_readable)


def _check_readable(stored: StoredResult) -> None:
    """Read all that the screens and an export would, so that a faulty result raises here."""
    result = registry.read(stored)
    contents.tables(result)
    result.to_json()
    report.provenance(stored)
    result.settings.arguments()


def import_result(path: str | Path) -> Result[Any]:
    """Check a result's zip and add it to your results. One already among them stays as it is."""
    file = Path(path).expanduser()
    if not file.is_file():
        raise LayerscopeError(f"{path}: there is no such file. Give the zip of a result.")
    return registry.read(import_zip(file, file.name)[0])
