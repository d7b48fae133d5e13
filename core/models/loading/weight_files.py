"""A checkpoint's files of weights, and how much of them is still to be downloaded."""

import json
from pathlib import Path

from .checkpoints import Checkpoint, fetch

# In the order in which transformers looks for them.
_LAYOUTS = ("model.safetensors", "pytorch_model.bin")


def _size_to_download(checkpoint: Checkpoint, name: str) -> int | None:
    """A file's size, or 0 if it is here already. None if the checkpoint has no such file."""
    from huggingface_hub import errors, get_hf_file_metadata, hf_hub_url, try_to_load_from_cache

    if checkpoint.is_folder:
        return 0 if Path(checkpoint.source, name).is_file() else None
    cached = try_to_load_from_cache(checkpoint.source, name, revision=checkpoint.revision)
    if cached is not None:
        return 0 if isinstance(cached, str) else None
    try:
        address = hf_hub_url(checkpoint.source, name, revision=checkpoint.revision)
        return get_hf_file_metadata(address).size
    except (errors.HfHubHTTPError, errors.OfflineModeIsEnabled):
        return None


def sizes_to_download(checkpoint: Checkpoint) -> dict[str, int]:
    """The bytes still to come of each file of weights. Only a list of shards is downloaded.

    It is empty if there are no weights. Loading the model then says what is wrong.
    """
    for whole in _LAYOUTS:
        if (size := _size_to_download(checkpoint, whole)) is not None:
            return {whole: size}
        if index := fetch(checkpoint, f"{whole}.index.json"):
            shards = sorted(set(json.loads(index.read_bytes())["weight_map"].values()))
            return {shard: _size_to_download(checkpoint, shard) or 0 for shard in shards}
    return {}


def fetch_safetensors(checkpoint: Checkpoint) -> list[Path]:
    """Download the weights if they are in the safetensors format, and give their paths."""
    names = [name for name in sizes_to_download(checkpoint) if name.endswith(".safetensors")]
    return [path for name in names if (path := fetch(checkpoint, name))]
