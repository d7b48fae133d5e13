"""The command line's entry point, which turns an error into a message and exit code 2."""

import sys
from typing import Annotated, cast

import typer
from typer.core import TyperGroup
from typer.main import get_command

from .. import __version__, memory, terminal
from ..errors import LayerscopeError, describe_os_error
from . import results, studies, takeaways
from .remedies import with_flags

cli = typer.Typer(
    help="Make a Transformer smaller, choose an embedding, or see what its layers do.",
    context_settings={"max_content_width": 100},
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise typer.Exit


@cli.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    pass


@cli.command()
def app(
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="By default 8501.")] = None,
    share: Annotated[
        bool, typer.Option("--share", help="Let others on your network view it, read-only.")
    ] = False,
    with_text: Annotated[
        bool, typer.Option("--with-text", help="With --share: let visitors read your texts too.")
    ] = False,
) -> None:
    """Open the app in your browser."""
    from .server import serve

    serve(port, share, with_text)


cli.add_typer(studies.cli)
cli.add_typer(takeaways.cli)
cli.add_typer(results.cli)


def options_of(command: str) -> set[str]:
    found = cast(TyperGroup, get_command(cli)).commands.get(command)
    return {option for one in found.params for option in one.opts} if found else set()


def main() -> None:
    memory.collect_rarely()
    try:
        cli(prog_name="layerscope")
    except LayerscopeError as error:
        terminal.warn([with_flags(error, options_of(sys.argv[1]))])
        sys.exit(2)
    except OSError as error:
        terminal.warn([describe_os_error(error)])
        sys.exit(2)
