"""Taking this machine's folders out of a manifest before it is published."""

import re
from dataclasses import replace
from pathlib import PurePath, PurePosixPath, PureWindowsPath
from typing import Any

from .. import environment
from ..models.checkpoints import UNTRAINED
from ..store.manifest import command_line
from ..studies.registry import STUDIES
from ..studies.result import Result

_ABSOLUTE = re.compile(r"/|[A-Za-z]:[\\/]|\\\\")
_ROOT = r"(?<![\w/:.+-])(?:~?/|[A-Za-z]:[\\/]|\\\\)(?=[^\s/\\]+[/\\])"
_SUBFOLDERS = r"(?:[^\s/\\]+[/\\])*"


def without_folders(result: Result[Any]) -> dict[str, Any]:
    """Return the manifest with every path cut to its last name, and its command made anew."""
    manifest, settings = dict[str, Any](result.manifest), result.repeat_settings
    models = [manifest.get("model", {}), *manifest.get("models", [])]
    named = [*result.stored.sources, *(m.get("name", "").removeprefix(UNTRAINED) for m in models)]
    paths = [
        _path(name) for name in [*named, str(environment.home() / "any")] if _ABSOLUTE.match(name)
    ]
    # Only the known folders can be told from prose when their names hold spaces.
    known = {
        str(path).removesuffix(path.name) for one in paths for path in (one, *one.parents[:-2])
    }
    starts = [
        re.escape(folder) for folder in sorted(known, key=len, reverse=True) if len(folder) > 3
    ]
    folders = re.compile(rf"(?:(?<![\w/])(?:{'|'.join(starts) or '(?!)'})|{_ROOT}){_SUBFOLDERS}")

    def shorten(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: shorten(item) for key, item in value.items()}
        if isinstance(value, list):
            return [shorten(item) for item in value]
        if not isinstance(value, str):
            return value
        if (name := value.removeprefix(UNTRAINED)) in named and _ABSOLUTE.match(name):
            return value.removesuffix(name) + _path(name).name
        return folders.sub("", value)

    inputs = [name for name, flag in settings.flags().items() if flag.role == "input"]
    public = replace(settings, **{name: shorten(getattr(settings, name)) for name in inputs})
    command = command_line([STUDIES[result.stored.study].command, *public.arguments()])
    return {**shorten(manifest), "command": command}


def _path(name: str) -> PurePath:
    """An imported result may come from another operating system."""
    return PurePosixPath(name) if name.startswith("/") else PureWindowsPath(name)
