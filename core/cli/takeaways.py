"""The commands that take something away from a result: vectors, or a model."""

from typing import Annotated, Any

import typer

from .. import terminal
from ..inputs.tables.columns import parse_choices
from ..studies import takeaways
from ..studies.settings import COLUMNS_HELP, DEVICE_HELP, ENCODING_HELP
from .results import Id, Json

cli = typer.Typer()
_CHOICE_HELP = "After rank: which line of its table to use. By default 1, the advised one."


@cli.command()
def embed(
    identifier: Id,
    table: Annotated[str, typer.Argument(metavar="TABLE", help="The words or texts to embed.")],
    to: Annotated[str, typer.Option(metavar="FILE.npy", help="The file to write.")],
    choice: Annotated[int, typer.Option(help=_CHOICE_HELP, show_default=False)] = 1,
    column: Annotated[
        list[str] | None, typer.Option(metavar="ROLE=HEADING", help=COLUMNS_HELP)
    ] = None,
    encoding: Annotated[str | None, typer.Option(help=ENCODING_HELP)] = None,
    role: Annotated[
        str | None, typer.Option(help="For a search, what the rows are: query or document.")
    ] = None,
    precision: Annotated[
        str | None, typer.Option(help="float32 or bfloat16. By default, the ranking's.")
    ] = None,
    device: Annotated[str, typer.Option(help=DEVICE_HELP)] = "auto",
    as_json: Json = False,
) -> None:
    """Turn texts into vectors, with the embedding that rank chose."""
    reading: dict[str, Any] = {"columns": parse_choices(column or []), "encoding": encoding}
    with terminal.progress_on_stderr() as progress:
        running: dict[str, Any] = {"device": device, "precision": precision, "progress": progress}
        report = takeaways.embed_table(
            identifier, table, to, choice, role=role, **reading, **running
        )
    terminal.answer(report, takeaways.describe(report), as_json)


@cli.command("save-model")
def save_model(
    identifier: Id,
    to: Annotated[str, typer.Option(metavar="FOLDER", help="A new or empty folder.")],
    choice: Annotated[int | None, typer.Option(help=_CHOICE_HELP)] = None,
    drop: Annotated[
        int | None,
        typer.Option(help="After prune: how many layers to drop. By default, as advised."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Save the smaller model that prune or rank found."""
    with terminal.progress_on_stderr() as progress:
        report = takeaways.save_model(identifier, to, choice, drop=drop, progress=progress)
    terminal.answer(report, takeaways.describe(report), as_json)
