"""Writing a result's export to a folder, and importing a result's zip."""

import logging
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, count
from os.path import lexists
from pathlib import Path
from typing import IO, Any

from .. import environment
from ..errors import LayerscopeError
from ..figures import drawing
from ..figures.figure import IMAGE_FORMATS, Figure
from ..models.loading import checkpoints
from ..progress import Progress, silent
from ..store import archives, atomic
from ..store.stored import StoredResult
from ..studies import registry, write_up
from ..studies.result import Result
from ..studies.sharing import without_folders
from ..studies.view import figures_in
from . import contents, report
from .spreadsheet import to_csv

_log = logging.getLogger(__name__)


def export_result(
    result: str | Result[Any], to: str | Path, *, as_zip: bool = False, progress: Progress = silent
) -> list[Path]:
    """Write every table as CSV, every figure as SVG, PNG and PDF, the methods, and report.html.

    With `as_zip`, write instead the one zip that `import_result` takes. Nothing is ever replaced:
    if any of the names is taken in `to`, the files go in a new subfolder, named by the result's id.
    Returns the paths written.
    """
    environment.require_writable("write an export")
    stored, folder = registry.open_result(result).stored, Path(to).expanduser()
    if folder.is_file():
        raise LayerscopeError(f"{folder} is a file. Give a folder to export to.")
    if as_zip:
        files = {f"{stored.id}.zip": archives.pack(for_zip(stored))}
    else:
        made = _files(registry.read(without_folders(stored)), progress)
        # A name can hold a language pair, which in an imported result may be any text.
        files = {re.sub(r"[^\w.-]", "_", name): content for name, content in made}
    if taken := [name for name in files if lexists(folder / name)]:
        names = chain([stored.id], (f"{stored.id}-{number}" for number in count(2)))
        own = next(folder / name for name in names if not lexists(folder / name))
        _log.warning("%s is left as it is, and this export goes in %s.", folder / taken[-1], own)
        folder = own
    atomic.write_new_files(folder, files)
    return [folder / name for name in files]


def for_zip(stored: StoredResult) -> StoredResult:
    """A result with all that later work on it needs. Only this machine keeps its models' paths."""
    for model in stored.models:
        checkpoints.remember_folder(model["name"], model["revision"])
    return without_folders(registry.read(stored).self_contained())


def _files(result: Result[Any], progress: Progress) -> Iterator[tuple[str, bytes]]:
    views = contents.report_views(result)
    for name, table in contents.all_tables(result, views).items():
        yield f"{name}.csv", to_csv(table, labelled=table.index.name is not None)
    figures = figures_in(views)
    for done, (name, figure) in enumerate(figures.items()):
        progress("Drawing the figures", done, len(figures))
        for suffix in IMAGE_FORMATS:
            image = figure.image(suffix)
            if suffix == "svg":
                image = drawing.without_hidden_text(image)
            yield f"{name}.{suffix}", image
    methods = write_up.methods_of(result)
    yield "methods.txt", _methods_text(methods, figures.values()).encode()
    yield "references.bib", methods.bibtex.encode()
    svgs = {name: figure.image("svg") for name, figure in figures.items()}
    yield "report.html", report.page(result.stored, views, methods, svgs)


def _methods_text(methods: write_up.Methods, figures: Iterable[Figure]) -> str:
    """Each caption follows the name of its figure's files."""
    sections = {
        "Methods": [methods.paragraph],
        "Captions": [f"[{figure.name}] {figure.caption}" for figure in figures],
        "References": list(map(str, methods.references)),
    }
    parts = (part for name, own in sections.items() if own for part in (name.upper(), *own))
    return "\n\n".join(parts) + "\n"


def report_of(stored: StoredResult) -> bytes:
    """Make a report for a server to send, leaving none of that work in its memory."""
    return drawing.in_turn(partial(_report_of, stored))


def _report_of(stored: StoredResult) -> bytes:
    result = registry.read(without_folders(stored))
    views = contents.report_views(result)
    figures = figures_in(views)
    svgs = dict(zip(figures, drawing.images(list(figures.values()), "svg"), strict=True))
    return report.page(result.stored, views, write_up.methods_of(result), svgs)


def import_zip(source: Path | IO[bytes], name: str) -> tuple[StoredResult, bool]:
    """Import a zip. Returns its result, and whether that is new here."""
    return archives.unpack(source, name, _check_readable)


def _check_readable(stored: StoredResult) -> None:
    """Read all that the screens and an export would, so that a faulty result raises here."""
    result = registry.read(stored)
    contents.tables(result)
    result.to_json()
    report.provenance(stored, write_up.methods_of(result))
    result.settings.arguments()


def import_result(path: str | Path) -> Result[Any]:
    """Check a result's zip and add it to your results.

    One already among them stays as it is, unless the zip's is further on or more complete.
    """
    file = Path(path).expanduser()
    if not file.is_file():
        raise LayerscopeError(f"{path}: there is no such file. Give the zip of a result.")
    stored, is_new = import_zip(file, file.name)
    if not is_new:
        _log.warning("%s is already here, and is left as it is.", stored.id)
    return registry.read(stored)
