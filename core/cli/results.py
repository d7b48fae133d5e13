"""The commands that work on stored results. Each is a thin call of one function."""

from typing import Annotated, Any

import typer

from .. import terminal
from ..store.results import StoredResult, list_results, scan

cli = typer.Typer()
To = Annotated[str, typer.Option(help="The folder to write to.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def print_result(stored: StoredResult, report: dict[str, Any] | list[str]) -> None:
    """Print a result's notes, and `report`: its JSON object, or the lines of a summary."""
    terminal.warn(stored.manifest["notes"])
    if isinstance(report, dict):
        terminal.print_json(report)
    else:
        where = f"Stored in {stored.folder}. To explore it: layerscope app"
        terminal.print_lines([f"{stored.title} ({stored.id})", *report, where])


@cli.command("list")
def list_(as_json: Json = False) -> None:
    """List the results, the gallery included."""
    terminal.warn(scan()[1])
    table = list_results()
    if as_json:
        terminal.print_json({"results": table.to_dict("records")})
    else:
        terminal.print_lines(f"{row.id:<24}{row.title}" for row in table.itertuples())


@cli.command()
def export(
    identifier: Annotated[str, typer.Argument(metavar="ID", help="A result's id, from list.")],
    to: To,
    as_zip: Annotated[bool, typer.Option("--zip", help="Write one zip, for import.")] = False,
    as_json: Json = False,
) -> None:
    """Write a result's tables, its figures and one HTML report."""
    from ..export.files import export_result

    with terminal.progress_on_stderr() as progress:
        files = export_result(identifier, to, as_zip=as_zip, progress=progress)
    if as_json:
        terminal.print_json({"id": identifier, "files": [str(file) for file in files]})
    else:
        terminal.print_lines(map(str, files))


@cli.command("import")
def import_(
    archive: Annotated[str, typer.Argument(metavar="ZIP", help="From export --zip.")],
    as_json: Json = False,
) -> None:
    """Check a result's zip, and add it to your results."""
    from ..export.files import import_result

    stored = import_result(archive).stored
    facts = {"id": stored.id, "study": stored.study, "title": stored.title}
    print_result(stored, facts if as_json else [])


@cli.command()
def gallery(
    to: To,
    ids: Annotated[list[str] | None, typer.Argument(help="Default: all of your own.")] = None,
    with_text: Annotated[
        bool, typer.Option("--with-text", help="Publish their sentences and corpora too.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Copy results into a gallery of your own, to host."""
    from ..gallery.publishing import make_gallery

    copied = make_gallery(to, ids or (), with_text=with_text)
    if as_json:
        terminal.print_json({"ids": copied})
    else:
        terminal.print_lines([*copied, f"To serve them, set LAYERSCOPE_GALLERY to {to}."])
