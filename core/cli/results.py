"""The commands that work on stored results. Each is a thin call of one function."""

from typing import Annotated, Any

import typer

from .. import environment, terminal
from ..progress import file_size
from ..store.results import list_results, scan
from ..store.stored import StoredResult

cli = typer.Typer()
_ABOUT_EXPORT = "An export can hold your texts and your other columns. To publish, use gallery."
Id = Annotated[str, typer.Argument(metavar="ID", help="A result's id, from: layerscope list")]
To = Annotated[str, typer.Option(help="The folder to write to.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def print_result(
    stored: StoredResult, report: dict[str, Any], summary: list[str], as_json: bool
) -> None:
    terminal.warn([*stored.outdated_notice, *stored.manifest["notes"]])
    where = f"Stored in {stored.folder}. To explore it: layerscope app"
    terminal.answer(report, [f"{stored.title} ({stored.id})", *summary, where], as_json)


@cli.command("list")
def list_(as_json: Json = False) -> None:
    """List your results and the built-in examples, with their ids."""
    terminal.warn(scan()[1])
    table = list_results()
    lines = (f"{row.id:<24}{row.title}" for row in table.itertuples())
    terminal.answer({"results": table.to_dict("records")}, lines, as_json)


@cli.command()
def export(
    identifier: Id,
    to: To,
    as_zip: Annotated[bool, typer.Option("--zip", help="Write one zip, for import.")] = False,
    as_json: Json = False,
) -> None:
    """Write a result's tables, figures and HTML report to a folder."""
    from ..export.files import export_result

    with terminal.progress_on_stderr() as progress:
        files = export_result(identifier, to, as_zip=as_zip, progress=progress)
    terminal.warn([_ABOUT_EXPORT])
    paths = list(map(str, files))
    terminal.answer({"id": identifier, "files": paths}, paths, as_json)


@cli.command("import")
def import_(
    archive: Annotated[str, typer.Argument(metavar="ZIP", help="A zip that export --zip wrote.")],
    as_json: Json = False,
) -> None:
    """Add an exported zip to your results."""
    from ..export.files import import_result

    stored = import_result(archive).stored
    facts = {"id": stored.id, "study": stored.study, "title": stored.title}
    print_result(stored, facts, [], as_json)


@cli.command()
def gallery(
    to: To,
    ids: Annotated[
        list[str] | None, typer.Argument(help="Result ids. By default, all yours.")
    ] = None,
    with_text: Annotated[
        bool, typer.Option("--with-text", help="Publish their texts too, but no other column.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Copy results to a folder that you can publish as a website."""
    from ..gallery.publishing import describe, make_gallery

    copied = make_gallery(to, ids or (), with_text=with_text)
    if as_json:
        terminal.warn([describe(with_text)])
    titles = {stored.id: stored.title for stored in scan()[0]}
    listed = (f"{identifier:<24}{titles[identifier]}" for identifier in copied)
    serving = f"To serve them, set LAYERSCOPE_GALLERY to {to}."
    terminal.answer({"ids": copied}, [*listed, describe(with_text), serving], as_json)


@cli.command()
def delete(identifier: Id, as_json: Json = False) -> None:
    """Delete a result, with any files that no other result uses."""
    from ..cleaning.deleting import delete_result

    report = delete_result(identifier)
    line = f"Deleted {identifier}, which freed {file_size(report['freed'])}."
    terminal.answer(report, [line], as_json)


@cli.command()
def clean(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show sizes; delete nothing.")] = False,
    downloads: Annotated[
        bool, typer.Option("--downloads", help="Also delete the public data that was downloaded.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Free disk space: delete cached files, and keep your results."""
    from ..cleaning import space

    report = space.clean(dry_run, downloads=downloads)
    terminal.warn(report["notes"])
    freed = "Can be freed" if dry_run else "Freed"
    rows = [
        (space.KINDS[row["kind"]], file_size(row["bytes"]), file_size(row["freed"]))
        for row in report["kinds"]
    ]
    table = ["{:<20}{:>10}{:>14}".format(*row) for row in [("", "Size", freed), *rows]]
    total = f"{freed}: {file_size(report['freed'])}, in {environment.home()}."
    terminal.answer(report, [*table, total], as_json)
