"""A checkpoint's files, in a folder or on the hub, and how much is still to be downloaded."""

import json
from pathlib import Path
from typing import Any

from ...errors import LayerscopeError
from . import hub
from .checkpoints import ADAPTER_FILE, Checkpoint

# In the order in which transformers looks for them.
WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_WEIGHT_FILES = [name + ending for name in WEIGHTS for ending in ("", ".index.json")]


def _at_hand(checkpoint: Checkpoint, name: str) -> Path | bool:
    """A file that needs no download, or else whether the hub may have it."""
    if checkpoint.is_folder:
        return (path := Path(checkpoint.source, name)).is_file() and path
    return hub.cached(checkpoint.source, name, checkpoint.revision)


def _size_to_download(checkpoint: Checkpoint, name: str) -> int | None:
    """None if the checkpoint has no such file."""
    if (known := _at_hand(checkpoint, name)) is True:
        return hub.size_of(checkpoint.source, name, checkpoint.revision)
    return 0 if known else None


def fetch(checkpoint: Checkpoint, name: str) -> Path | None:
    """The path of one of a checkpoint's files, downloaded if need be. None if it has none."""
    if isinstance(known := _at_hand(checkpoint, name), Path):
        return known
    if _size_to_download(checkpoint, name) is None:
        return fetch(checkpoint.base, name) if checkpoint.base else None
    return hub.download(checkpoint.source, name, checkpoint.revision)


def holder_of(checkpoint: Checkpoint, name: str) -> Checkpoint:
    """An adapter's base, unless the adapter has this file itself."""
    is_lacking = checkpoint.base and _size_to_download(checkpoint, name) is None
    return holder_of(checkpoint.base, name) if checkpoint.base and is_lacking else checkpoint


def fetch_optional(checkpoint: Checkpoint, name: str) -> Path | None:
    """The same, for a file that transformers downloads with a model's weights if there is one.

    So a copy that has its weights needs no network.
    """
    try:
        return fetch(checkpoint, name)
    except hub.NetworkError:
        if any(sizes_to_download(checkpoint).values()):
            raise
        return None


def read_json(checkpoint: Checkpoint, name: str) -> Any:
    """An empty dict if there is no such file."""
    try:
        return json.loads(path.read_bytes()) if (path := fetch(checkpoint, name)) else {}
    except ValueError as error:
        raise LayerscopeError(
            f'{name} of the model "{checkpoint.source}" cannot be read: {error}. Save it again.'
        ) from None


def folder_of(checkpoint: Checkpoint) -> Path:
    """Where config.json is. Early sentence-transformers models keep it in a sub-folder."""
    if config := fetch(checkpoint, "config.json"):
        return config.parent
    return Path(checkpoint.source, read_json(checkpoint, "modules.json")[0]["path"])


def sizes_to_download(checkpoint: Checkpoint) -> dict[str, int]:
    """The bytes still to come of each file of weights. Only a list of shards is downloaded.

    It is empty if there are no weights. Loading the model then says what is wrong.
    """
    if checkpoint.base:
        return sizes_to_download(checkpoint.base)
    downloaded = [name for name in _WEIGHT_FILES if isinstance(_at_hand(checkpoint, name), Path)]
    for name in downloaded or _WEIGHT_FILES:
        if name in WEIGHTS and (size := _size_to_download(checkpoint, name)) is not None:
            return {name: size}
        if name not in WEIGHTS and (index := read_json(checkpoint, name)):
            shards = sorted(set(index["weight_map"].values()))
            return {shard: _size_to_download(checkpoint, shard) or 0 for shard in shards}
    return {}


def fetch_weights(checkpoint: Checkpoint) -> list[Path]:
    return [path for name in sizes_to_download(checkpoint) if (path := fetch(checkpoint, name))]


def has_adapter(checkpoint: Checkpoint) -> bool:
    """Whether it is a PEFT adapter, or has one beside its weights."""
    return fetch_optional(checkpoint, ADAPTER_FILE) is not None
