"""Writing the remedy of an error as the flags that a command takes."""

import shlex

from ..errors import LayerscopeError
from ..studies.flags import Flag
from ..studies.registry import STUDIES


def _as_flags(setting: str, value: object) -> str:
    declared = (study.settings.flags().get(setting) for study in STUDIES.values())
    flag = next(filter(None, declared), Flag(""))
    if value is None:
        return f"leaving out {flag.option(setting)}"
    return shlex.join(flag.arguments(setting, value))


def with_flags(error: LayerscopeError) -> str:
    remedies = ", or ".join(_as_flags(*one) for one in error.remedy.items())
    return f"{error} Try {remedies}" if remedies else str(error)
