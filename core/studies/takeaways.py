"""What a result gives that needs its model again: vectors, a saved model, a prompt's answer."""

import gc
import io
import shutil
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from .. import environment
from ..errors import LayerscopeError
from ..figures.captions import layers_named
from ..inputs import in_memory
from ..inputs.tables.columns import Choices
from ..progress import Progress, silent
from ..store import atomic, vector_files
from .flags import Columns
from .registry import STUDIES, open_result
from .result import Result


def _module(result: Result[Any], name: str, lacking: str) -> ModuleType:
    study = STUDIES[result.stored.study]
    if not study.has_module(name):
        commands = " or ".join(one.command for one in STUDIES.values() if one.has_module(name))
        raise LayerscopeError(f"{result.id} {lacking}. Give the id of a result of {commands}.")
    return study.module(name)


def require_vector_file(file: Path) -> None:
    if file.suffix != ".npy" or file.is_dir():
        raise LayerscopeError(
            f"{file} is not the name of a .npy file. Give one such as vectors.npy."
        )
    vector_files.require_replaceable(file)


def embed_table(
    result: str | Result[Any],
    table: in_memory.Data,
    to: str | Path,
    choice: int = 1,
    *,
    columns: Choices | None = None,
    encoding: str | None = None,
    role: str | None = None,
    device: str = "auto",
    precision: str | None = None,
    copy: Path | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Write a .npy file with a ranking's vector for each row of a table, in the table's order.

    `choice` is a line of the ranking. For a search, the texts' `role` is "query" or "document".
    Only an unchanged file that this function wrote is replaced. A job keeps a `copy` of its own.
    Returns the `file`, its `rows` and `width`, and how many rows are `unusable`, and hold NaN.
    """
    environment.require_writable("write vectors")
    opened, file = open_result(result), Path(to).expanduser().absolute()
    embedding = _module(opened, "embedding", "cannot embed new rows")
    require_vector_file(file)
    atomic.try_writing(file)
    chosen = Columns("").parse("columns", columns or {})
    source = in_memory.as_file(table, ("word", "context", "start"))
    item_set = embedding.read_table(opened, source, chosen, encoding, role, progress)
    embedder = embedding.embedder(opened, choice, precision)
    vectors = embedder.embed(item_set, device, progress)
    np.save(content := io.BytesIO(), vectors)
    vector_files.write(file, content.getvalue())
    if copy:
        atomic.write_bytes(copy, content.getvalue())
    rows, width = vectors.shape
    unusable = int(np.isnan(vectors[:, 0]).sum())
    return {"file": str(file), "rows": rows, "width": width, "unusable": unusable}


def save_model(
    result: str | Result[Any],
    to: str | Path,
    choice: int | None = None,
    *,
    drop: int | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Write a model with fewer layers to a new or empty folder.

    For a ranking it is that of line `choice`, by default the first. For a result of `prune_model`,
    `drop` says how many layers go, by default as advised. Returns the `folder`, and the `layers`
    that are kept.
    """
    environment.require_writable("save a model")
    opened, folder = open_result(result), Path(to).expanduser().resolve()
    saving = _module(opened, "saving", "has no model to save")
    options = {"choice": choice, "drop": drop}
    own = options.pop(saving.OPTION)
    if others := [name for name, value in options.items() if value is not None]:
        raise LayerscopeError(
            f"{opened.id} takes {saving.OPTION}, and not {others[0]}.", **{others[0]: None}
        )
    with atomic.new_folder(folder) as draft:
        layers = saving.save_model(opened, draft, own, progress)
        gc.collect()  # Windows renames no folder while a model that was checked maps its files.
        for weights in draft.rglob("*.safetensors"):  # The library lets only its owner read them.
            shutil.copymode(draft / "config.json", weights)
    return {"folder": str(folder), "layers": layers}


def try_prompt(result: str, prompt: str, drop: int, progress: Progress) -> dict[str, Any]:
    """Return what the `whole` model makes of a prompt, and what the `smaller` one does."""
    opened = open_result(result)
    return _module(opened, "prompting", "takes no prompt").answer(opened, prompt, drop, progress)


ACTIONS: dict[str, Callable[..., dict[str, Any]]] = {
    "embed": embed_table,
    "save": save_model,
    "prompt": try_prompt,
}
"""By the names under which a job asks for them."""


def describe(report: dict[str, Any]) -> list[str]:
    """Say what one of the `ACTIONS` has done."""
    if "whole" in report:
        names = {"whole": "The original", "smaller": "The smaller model"}
        return [f"{names[model]}: {' '.join(text.split())}" for model, text in report.items()]
    if "folder" in report:
        kept = f"It keeps {layers_named(report['layers'])} of the original"
        return [f"Saved in {report['folder']}. {kept}, and its README.md says how to load it."]
    unusable = f" Rows that hold NaN: {report['unusable']:,}." if report["unusable"] else ""
    shape = f"{report['rows']:,} × {report['width']:,}"
    return [f"Wrote the vectors ({shape}) to {report['file']}.{unusable}"]
