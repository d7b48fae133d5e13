"""Writing a result's export to a folder, and importing a result's zip."""

import logging
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

from .. import environment, memory
from ..errors import LayerscopeError
from ..figures import drawing
from ..figures.figure import IMAGE_FORMATS, Figure
from ..models.loading import checkpoints
from ..progress import Progress, silent
from ..store import archives, atomic, results
from ..store.stored import StoredResult
from ..studies import registry, write_up
from ..studies.result import Result
from ..studies.sharing import without_folders
from ..studies.view import figures_in
from . import contents, ownership, report
from .spreadsheet import to_csv

_log = logging.getLogger(__name__)


def export_result(
    result: str | Result[Any], to: str | Path, *, as_zip: bool = False, progress: Progress = silent
) -> list[Path]:
    """Write every table as CSV, every figure as SVG, PNG and PDF, the methods, and report.html.

    If `to` holds another result's export, the files go in a subfolder named by this result's id.
    With `as_zip`, write instead the one zip that `import_result` takes. Only the unchanged files of
    this result's earlier export are replaced: if any other file is in the way, nothing is written.
    Returns the paths written.
    """
    environment.require_writable("write an export")
    opened, folder = registry.open_result(result), Path(to).expanduser()
    if not as_zip and ownership.holds_other_result(folder, opened.id):
        folder /= opened.id
    if folder.is_file():
        raise LayerscopeError(f"{folder} is a file. Give a folder to export to.")
    if as_zip:
        files = _zip(for_zip(opened.stored), folder)
    else:
        files = _checked_files(registry.read(without_folders(opened.stored)), folder, progress)
    atomic.write_files(folder, files)
    return [folder / name for name in files]


def for_zip(stored: StoredResult) -> StoredResult:
    """A result with all that later work on it needs. Only this machine keeps its models' paths."""
    for model in stored.models:
        checkpoints.remember_folder(model["name"], model["revision"])
    return without_folders(registry.read(stored).self_contained())


def _in_the_way(path: Path) -> LayerscopeError:
    return LayerscopeError(
        f"{path} would be replaced, and it is not an unchanged file of an earlier export, so "
        "nothing was written. Export to another folder, or move that file."
    )


def _zip(stored: StoredResult, folder: Path) -> dict[str, bytes]:
    path = folder / f"{stored.id}.zip"
    if path.is_symlink() or path.is_dir():
        raise _in_the_way(path)
    if path.exists() and not archives.can_replace(path, stored):
        raise LayerscopeError(
            f"{path} would be replaced, and it holds something that this copy of the result "
            "lacks. Export to another folder, or move that file."
        )
    return {path.name: archives.pack(stored)}


def _checked_files(result: Result[Any], folder: Path, progress: Progress) -> dict[str, bytes]:
    """Make every file of an export, checking that each may take its place in the folder."""
    inputs = {Path(path) for stored in results.scan()[0] for path in stored.sources}

    def check(name: str, content: bytes, earlier: dict[str, str]) -> None:
        path = folder / name
        if path.is_symlink() or path.is_dir():
            raise _in_the_way(path)
        if not path.exists() or (name in earlier and path.resolve() not in inputs):
            return
        if (present := path.read_bytes()) != content and not ownership.is_stamped(present):
            raise _in_the_way(path)

    earlier, files = ownership.unchanged_files(folder), {}
    for raw_name, content in _files(result, progress):
        # A name can hold a language pair, which in an imported result may be any text.
        name = re.sub(r"[^\w.-]", "_", raw_name)
        check(name, content, earlier)
        files[name] = content
    earlier = ownership.unchanged_files(folder)  # A file may have been saved during the drawing.
    for name, content in files.items():
        check(name, content, earlier)
    checksums = earlier | {name: ownership.checksum(content) for name, content in files.items()}
    return files | {ownership.REPORT: ownership.with_record(files[ownership.REPORT], checksums)}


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
            yield f"{name}.{suffix}", ownership.stamped(image) if suffix == "pdf" else image
    methods = write_up.methods_of(result)
    yield "methods.txt", _methods_text(methods, figures.values()).encode()
    yield "references.bib", methods.bibtex.encode()
    svgs = {name: figure.image("svg") for name, figure in figures.items()}
    yield ownership.REPORT, report.page(result.stored, views, methods, svgs)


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
    return memory.in_turn(partial(_report_of, stored))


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
