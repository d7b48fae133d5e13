"""A result as it may leave this machine: with no folder in its paths, or published."""

import re
from collections.abc import Iterable
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import PurePath, PurePosixPath, PureWindowsPath
from typing import Any

import pandas as pd

from .. import environment
from ..models.loading.checkpoints import UNTRAINED
from ..store.manifest import command_line
from ..store.stored import Change, Part, StoredResult
from .registry import STUDIES, read

_ABSOLUTE = re.compile(r"/|[A-Za-z]:[\\/]|\\\\")
_ROOT = r"(?<![\w/:.+-])(?:~?/|[A-Za-z]:[\\/]|\\\\)(?=[^\s/\\]+[/\\])"
_SUBFOLDERS = r"(?:[^\s/\\]+[/\\])*"
_PUBLIC_KEYS = (
    "format id key study title name labels featured settings outdated created seconds device "
    "command versions"
)
_PUBLIC_INPUT = (
    "name in_catalogue hash source sources variables further_documents test_table copies words "
    "tokens types documents"
)
_WITHHELD = "the reason is not published, since it may quote the row."


def _path(name: str) -> PurePath:
    """An imported result may come from another operating system."""
    return PurePosixPath(name) if name.startswith("/") else PureWindowsPath(name)


def _folders(paths: Iterable[str]) -> re.Pattern[str]:
    """A pattern for the folders in any path. Only known ones are found if they hold spaces."""
    ours = (str(folder / "any") for folder in (environment.home(), environment.GALLERY))
    known = {
        str(path).removesuffix(path.name)
        for one in map(_path, [*paths, *ours])
        for path in (one, *one.parents[:-2])
    }
    starts = "|".join(re.escape(one) for one in sorted(known, key=len, reverse=True) if one[3:])
    return re.compile(rf"(?:(?<![\w/])(?:{starts or '(?!)'})|{_ROOT}){_SUBFOLDERS}")


def message_without_folders(message: str) -> str:
    return _folders([]).sub("", message)


def _last_names(paths: list[str]) -> dict[str, str]:
    """Each path's last name, numbered if an earlier path has it too."""
    names = [_path(path).name for path in paths]
    repeats = (names[:at].count(name) for at, name in enumerate(names))
    numbered = zip(paths, names, repeats, strict=True)
    return {path: f"{name} ({count + 1})" if count else name for path, name, count in numbered}


def without_folders(stored: StoredResult) -> StoredResult:
    """Cut every path in the manifest to its last name, and make its command anew."""
    named = [*stored.sources, *(model["name"].removeprefix(UNTRAINED) for model in stored.models)]
    names = _last_names(list(dict.fromkeys(filter(_ABSOLUTE.match, named))))
    folders = _folders(names)

    def shorten(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: shorten(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [shorten(item) for item in value]
        if not isinstance(value, str):
            return value
        if (path := value.removeprefix(UNTRAINED)) in names:
            return value.removesuffix(path) + names[path]
        return folders.sub("", value)

    settings = read(stored).repeat_settings
    inputs = [name for name, flag in settings.flags().items() if flag.role == "input"]
    short = replace(settings, **{name: shorten(getattr(settings, name)) for name in inputs})
    command = command_line([STUDIES[stored.study].command, *short.arguments()])
    return stored.changed({**shorten(stored.manifest), "command": command}, {})


def _is_among(name: str, allowed: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in allowed.split())


def _only(allowed: str, named: Any) -> Any:
    kept = [name for name in named if _is_among(name, allowed)]
    return named[kept] if isinstance(named, pd.DataFrame) else {name: named[name] for name in kept}


def _public_part(allowed: str, mask: Change | None, part: Part) -> Part:
    return _only(allowed, mask(part) if mask else part)


def published(stored: StoredResult, with_text: bool) -> StoredResult | None:
    """Keep only what the result's study names as public. None if it names nothing.

    A gallery and a read-only app both show just this.
    """
    result = read(stored)
    if (public := result.public(with_text)) is None:
        return None
    whole = without_folders(stored).manifest
    manifest = _only(f"{_PUBLIC_KEYS} {public.facts}", whole)
    private = [] if result.has_public_input else whole["input"].get("notes", [])
    manifest["notes"] = [note for note in whole["notes"] if note not in private]
    manifest["input"] = _only(_PUBLIC_INPUT, whole["input"])
    if "skipped" in whole:
        withheld = {} if with_text or result.has_public_input else {"reason": _WITHHELD}
        manifest["skipped"] = [{**row, **withheld} for row in whole["skipped"]]
    changes: dict[str, Change] = {
        name: partial(_public_part, columns, public.masks.get(name))
        for name in whole["files"]
        for pattern, columns in public.files.items()
        if fnmatchcase(name, pattern)
    }
    manifest["files"] = {name: whole["files"][name] for name in changes}
    return stored.changed(manifest | {"published": True}, changes)
