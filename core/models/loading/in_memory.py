"""A model that a Python program has loaded, given in place of a name.

It is saved as an upload is, so the program's own copy is left alone, and `embed` and `save-model`
still find the model after the program has ended.
"""

import copy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

from ... import environment
from ...errors import LayerscopeError, as_os_errors
from ...store import atomic
from . import checkpoints

ModelLike: TypeAlias = Any
"""A name or a folder; a loaded model or pipeline; or a pair of a model and its tokenizer."""


def is_one_model(given: object) -> bool:
    """As against a list of them."""
    is_pair = isinstance(given, tuple) and len(given) == 2 and hasattr(given[1], "tokenize")
    return not isinstance(given, list | tuple) or (is_pair and not hasattr(given[1], "forward"))


def as_folder(given: ModelLike) -> Any:
    """A name or a folder is left as it is."""
    if given is None or isinstance(given, str | Path):
        return given
    from . import networks

    with networks.quietly(), as_os_errors():
        name, parts = _parts(given)
        with TemporaryDirectory(
            atomic.DRAFT_SUFFIX, ".", environment.writable_folder("uploads")
        ) as draft:
            for part, options in parts:
                config = getattr(part, "config", part)
                before = dict(vars(config))  # The library's saving rewrites some settings.
                part.save_pretrained(str(Path(draft, name)), **options)
                vars(config).update(before)
            key = checkpoints.resolve(Path(draft, name)).revision[:16]
            folder = Path(draft).with_name(key) / "upload" / name
            if not folder.exists():
                folder.parent.mkdir(parents=True, exist_ok=True)
                Path(draft, name).rename(folder)
    return folder


def _parts(given: Any) -> tuple[str, list[tuple[Any, dict[str, bool]]]]:
    """A name for the model, and what must be saved of it, with the options for that."""
    from transformers import Pipeline

    from . import networks

    if isinstance(given, Pipeline):
        given = given.model, given.tokenizer
    model, tokenizer = given if isinstance(given, tuple) else (given, None)
    if not (hasattr(model, "save_pretrained") and hasattr(model, "config")):
        raise LayerscopeError(
            f"A {type(model).__name__} is no model. Give a name, a folder, or a model of "
            "transformers or sentence-transformers."
        )
    source = getattr(model.config, "name_or_path", "")
    name = checkpoints.short_name(source) or type(model).__name__
    if hasattr(model, "model_card_data"):
        return name, [(model, {"create_model_card": False})]
    if hasattr(model, "merge_and_unload"):
        model = copy.deepcopy(model).merge_and_unload()
    if tokenizer is None and not source:
        raise LayerscopeError("The model names no tokenizer. Give the pair (model, tokenizer).")
    if tokenizer is None:
        tokenizer = networks.load_tokenizer(checkpoints.resolve(source), split_special_tokens=False)
    return name, [(model, {}), (tokenizer, {})]
