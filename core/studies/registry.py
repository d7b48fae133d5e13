"""The one list of studies, and opening a stored result of any of them."""

from typing import Any

from ..errors import LayerscopeError
from ..store import results
from ..store.stored import StoredResult
from .base import Study
from .result import Result

_RECORDS = (
    # The folder, the stored name, the paper and the command.
    Study("layers", "layers", "layers", "layers"),
    Study("comparison", "comparison", "layers", "compare"),
    Study("ranking", "ranking", "layers", "rank"),
    Study("pruning", "pruning", "layers", "prune"),
    Study("trace", "trace", "layers", "trace"),
    Study("senses", "senses", "layers", "senses"),
    Study("attention", "attention", "attention", "attention"),
    Study("counted", "counted", "attention", "counted"),
    Study("depth", "depth", "depth", "sweep"),
    Study("ablation", "inside", "depth", "inside"),
)
STUDIES = {study.name: study for study in _RECORDS}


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
