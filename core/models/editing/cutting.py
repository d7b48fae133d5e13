"""Saving a model with only some of its layers, as an ordinary transformers folder.

Nothing here checks that the saved model runs as the original does. Its caller must.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import MODEL_FOR_TEXT_ENCODING_MAPPING, AutoModel, AutoModelForTextEncoding

from ...errors import LayerscopeError, as_os_errors
from ..hardware.failures import first_line
from ..loading import blockwise, networks
from ..loading.checkpoints import Checkpoint
from ..loading.weight_files import fetch_safetensors


def save_layers(checkpoint: Checkpoint, kept: Sequence[int], folder: Path, with_head: bool) -> None:
    """Write a model's `kept` layers, counted from 1, with or without its language-model head.

    The weights keep the checkpoint's type, and config.json asks for them to be run in float32.
    """
    if checkpoint.is_untrained:
        raise LayerscopeError(f"{checkpoint.name} is only a baseline, and is not worth saving.")
    loader = _loader(checkpoint, with_head)
    with networks.explaining_failure(checkpoint):
        types = {one.dtype for one in blockwise.map_tensors(fetch_safetensors(checkpoint)).values()}
        floats = [dtype for dtype in types if dtype.is_floating_point]
        dtype = floats[0] if len(floats) == 1 else torch.float32
        options = networks.hub_options(checkpoint)
        model = loader.from_pretrained(checkpoint.source, dtype=dtype, **options)
    try:
        _keep_layers(model, [layer - 1 for layer in kept])
        with as_os_errors():
            model.save_pretrained(folder, max_shard_size="2GB")
    except OSError:
        raise
    except Exception as error:  # A config checks itself, and each family raises types of its own.
        raise cannot_cut(checkpoint, f"its config refuses that ({first_line(error)})") from None
    model.config.dtype = model.config.get_text_config().dtype = torch.float32
    model.config.save_pretrained(folder)


def cannot_cut(checkpoint: Checkpoint, cause: str) -> LayerscopeError:
    return LayerscopeError(
        f'The model "{checkpoint.source}" cannot be saved with only those layers: {cause}. Nothing '
        "was saved."
    )


def _loader(checkpoint: Checkpoint, with_head: bool) -> Any:
    skeleton = networks.build_skeleton(checkpoint)
    if with_head:
        return networks.head_loader(skeleton.config)
    if networks.studied_part(skeleton) is skeleton:
        return AutoModel
    if type(skeleton.config) not in MODEL_FOR_TEXT_ENCODING_MAPPING:
        raise cannot_cut(checkpoint, "it is an encoder-decoder whose encoder cannot load alone")
    return AutoModelForTextEncoding


def _keep_layers(model: Any, places: list[int]) -> None:
    """Cut the list of blocks, and each list in the config with an entry a layer: `layer_types`."""
    config = model.config.get_text_config()
    depth = config.num_hidden_layers
    for blocks in blockwise.block_lists(model):
        for at in reversed(range(depth) if len(blocks) == depth else ()):
            if at not in places:
                del blocks[at]
    for name, value in list(vars(config).items()):
        is_by_layer = isinstance(value, list) and len(value) == depth
        if is_by_layer and name != "architectures" and "token" not in name:
            setattr(config, name, [value[at] for at in places])
    config.num_hidden_layers = len(places)


def save_tokenizer(checkpoint: Checkpoint, folder: Path, for_embedding: bool) -> None:
    """One `for_embedding` reads special tokens as plain text, as we do, and can pad a batch."""
    with networks.explaining_failure(checkpoint):
        tokenizer = networks.load_tokenizer(checkpoint, split_special_tokens=for_embedding)
    if for_embedding:
        tokenizer.pad_token = tokenizer.pad_token or next(iter(tokenizer.all_special_tokens), None)
        # On the left, padding would shift the positions.
        tokenizer.padding_side = tokenizer.init_kwargs["padding_side"] = "right"
    tokenizer.save_pretrained(folder)
