"""What a result gives that needs its model again: vectors for a new table, or a saved model."""

import io
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from .. import environment
from ..errors import LayerscopeError
from ..inputs.columns import Choices
from ..progress import Progress, silent
from ..store import atomic
from .flags import Columns
from .registry import STUDIES, open_result
from .result import Result


def _module(result: Result[Any], name: str, lacking: str) -> ModuleType:
    study = STUDIES[result.stored.study]
    if not study.has_module(name):
        commands = " or ".join(one.command for one in STUDIES.values() if one.has_module(name))
        raise LayerscopeError(f"{result.id} {lacking}. Give the id of a result of {commands}.")
    return study.module(name)


def embed_table(
    result: str | Result[Any],
    table: str | Path,
    to: str | Path,
    choice: int = 1,
    *,
    columns: Choices | None = None,
    encoding: str | None = None,
    device: str = "auto",
    precision: str | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Write a .npy file with a ranking's vector for each row of a table, in the table's order.

    `choice` is a line of the ranking. Returns the `file`, its `rows` and `width`, and how many rows
    are `unusable`, and so hold NaN.
    """
    environment.require_writable("write vectors")
    opened, file = open_result(result), Path(to).expanduser().absolute()
    embedding = _module(opened, "embedding", "cannot embed new rows")
    if file.suffix != ".npy" or file.is_dir():
        raise LayerscopeError(f"{to} is not the name of a .npy file. Give one such as vectors.npy.")
    chosen = Columns("").parse("columns", columns or {})
    item_set = embedding.read_table(opened, table, chosen, encoding, progress)
    embedder = embedding.embedder(opened, choice, precision)
    file.parent.mkdir(parents=True, exist_ok=True)
    vectors = embedder.embed(item_set, device, progress)
    np.save(content := io.BytesIO(), vectors)
    atomic.write_bytes(file, content.getvalue())
    rows, width = vectors.shape
    unusable = int(np.isnan(vectors[:, 0]).sum())
    return {"file": str(file), "rows": rows, "width": width, "unusable": unusable}


def save_model(
    result: str | Result[Any], to: str | Path, choice: int = 1, *, progress: Progress = silent
) -> dict[str, Any]:
    """Write a ranking's model, cut after the layer of line `choice`, to a new or empty folder.

    Returns the `folder`, and the `layers` that are kept.
    """
    environment.require_writable("save a model")
    opened, folder = open_result(result), Path(to).expanduser().resolve()
    saving = _module(opened, "saving", "has no model to save")
    if folder.is_file() or any(folder.glob("*")):
        raise LayerscopeError(f"{folder} is in use, and is left as it is. Give a new folder.")
    with atomic.new_folder(folder) as draft:
        layers = saving.save_model(opened, draft, choice, progress)
    return {"folder": str(folder), "layers": layers}


ACTIONS: dict[str, Callable[..., dict[str, Any]]] = {"embed": embed_table, "save": save_model}
"""By the names under which a job asks for them."""


def describe(report: dict[str, Any]) -> str:
    """Say in a sentence what one of the `ACTIONS` has written."""
    if "folder" in report:
        kept = len(report["layers"])
        return f"Saved the model in {report['folder']}; layers kept: {kept}. See its README.md."
    unusable = f" Rows that hold NaN: {report['unusable']:,}." if report["unusable"] else ""
    shape = f"{report['rows']:,} × {report['width']:,}"
    return f"Wrote the vectors ({shape}) to {report['file']}.{unusable}"
