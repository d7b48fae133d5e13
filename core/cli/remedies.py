"""Writing the remedy of an error as the flags that a command takes."""

import shlex
from collections.abc import Container

from ..errors import LayerscopeError
from ..studies.flags import Flag
from ..studies.registry import STUDIES


def _flag_of(setting: str) -> Flag:
    declared = (study.settings.flags().get(setting) for study in STUDIES.values())
    return next(filter(None, declared), Flag(""))


def _as_flags(setting: str, value: object) -> str:
    if value is None:
        return f"leaving out {_flag_of(setting).option(setting)}"
    return shlex.join(_flag_of(setting).arguments(setting, value))


def with_flags(error: LayerscopeError, options: Container[str]) -> str:
    """Commands share their readers, so a remedy is given only if it is among these `options`."""
    remedies = ", or ".join(
        _as_flags(setting, value)
        for setting, value in error.remedy.items()
        if _flag_of(setting).option(setting) in options
    )
    return f"{error} Try {remedies}." if remedies else str(error)
