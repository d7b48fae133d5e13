"""The commands that run a study, each built from its study's settings."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from .. import terminal
from ..inputs.tables.table import name_rows
from ..studies.base import Study
from ..studies.flags import Flag, Repeated, Switch
from ..studies.registry import STUDIES
from .results import Json, print_result

cli = typer.Typer()


def _parameter(declared: inspect.Parameter, flag: Flag, is_argument: bool) -> inspect.Parameter:
    """Turn a setting into the parameter from which Typer makes an argument or a flag."""
    name, default = declared.name, declared.default
    described = f"{flag.help} One of: {', '.join(flag.choices)}." if flag.choices else flag.help
    option = flag.option(name)
    if isinstance(flag, Switch) and default:
        option += f"/{flag.option(f'no_{name}')}"
    shown = (
        typer.Argument(help=described)
        if is_argument
        else typer.Option(option, help=described, metavar=flag.metavar)
    )
    is_written_list = isinstance(default, tuple) and not isinstance(flag, Repeated)
    return declared.replace(
        kind=inspect.Parameter.KEYWORD_ONLY,
        annotation=Annotated[flag.command_line_type, shown],
        default=",".join(default) if is_written_list else default,
    )


def _command(study: Study) -> Callable[..., None]:
    def command(as_json: Json, **settings: Any) -> None:
        with terminal.progress_on_stderr() as progress:
            result = study.run(study.settings(**settings), progress)
        skipped: dict[str, list[int]] = {}
        for item in result.manifest.get("skipped", []):
            skipped.setdefault(item["reason"], []).append(item["row"])
        terminal.warn(f"Skipped {name_rows(rows).lower()}: {why}" for why, rows in skipped.items())
        summary = [] if as_json else study.module("sentences").summary(result)
        print_result(result.stored, result.to_json() if as_json else {}, summary, as_json)

    declared = inspect.signature(study.settings).parameters
    parameters = [
        _parameter(declared[name], flag, is_argument=place == 0)
        for place, (name, flag) in enumerate(study.settings.flags().items())
    ]
    parameters.append(parameters[-1].replace(name="as_json", annotation=Json, default=False))
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return command


for _study in STUDIES.values():
    _about = str(inspect.getdoc(_study.settings))
    cli.command(_study.command, help=_about, short_help=_about.splitlines()[0])(_command(_study))
