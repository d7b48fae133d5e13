"""The one list of studies, and opening a stored result of any of them."""

from importlib import import_module
from typing import Any

from ..errors import LayerscopeError
from ..store import results
from ..store.results import StoredResult
from .base import Study
from .result import Result

_FOLDERS = (
    "layers",
    "comparison",
    "attention",
    "counted",
    "depth",
    "ablation",
)
_RECORDS = [import_module(f".{folder}.study", __package__).STUDY for folder in _FOLDERS]
STUDIES: dict[str, Study] = {study.name: study for study in _RECORDS}


def read(stored: StoredResult) -> Result[Any]:
    if stored.study not in STUDIES:
        raise LayerscopeError(
            f'{stored.id} is of a study that this release does not have, "{stored.study}". '
            "Update Layerscope to open it."
        )
    return STUDIES[stored.study].result(stored)


def open_result(result: str | Result[Any]) -> Result[Any]:
    """Open the result with an id from `list_results`. It needs no model."""
    return read(results.find(result)) if isinstance(result, str) else result
