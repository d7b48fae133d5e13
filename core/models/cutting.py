"""Saving a model with only its first layers, as an ordinary transformers folder."""

from pathlib import Path

import torch
from transformers import MODEL_FOR_TEXT_ENCODING_MAPPING, AutoModel, AutoModelForTextEncoding

from ..errors import LayerscopeError
from . import blockwise, loading
from .checkpoints import Checkpoint
from .weight_files import fetch_safetensors


def save_first_layers(checkpoint: Checkpoint, layers: int, folder: Path) -> None:
    """Write the model and its tokenizer. Nothing here checks that it runs as the original does.

    The weights keep the checkpoint's type, and config.json asks for them to be run in float32.
    """
    skeleton = loading.build_skeleton(checkpoint)
    config, loader = skeleton.config, AutoModel
    if loading.studied_part(skeleton) is not skeleton:
        if type(config) not in MODEL_FOR_TEXT_ENCODING_MAPPING:
            raise LayerscopeError(
                f'The model "{checkpoint.source}" is an encoder-decoder whose encoder transformers '
                "cannot load alone, so it cannot be saved. Use embed, or choose another model."
            )
        loader = AutoModelForTextEncoding  # type: ignore[assignment]
    text = config.get_text_config()
    for name, value in text.to_dict().items():
        # A list with an entry for each layer, such as `layer_types`.
        if isinstance(value, list) and len(value) == text.num_hidden_layers and "layer" in name:
            setattr(text, name, value[:layers])
    text.num_hidden_layers = layers
    with loading.explaining_failure(checkpoint):
        types = {one.dtype for one in blockwise.map_tensors(fetch_safetensors(checkpoint)).values()}
        floats = [dtype for dtype in types if dtype.is_floating_point]
        model = loader.from_pretrained(
            checkpoint.source,
            config=config,
            dtype=floats[0] if len(floats) == 1 else torch.float32,
            **loading.hub_options(checkpoint),
        )
        tokenizer = loading.load_tokenizer(checkpoint)
    model.save_pretrained(folder, max_shard_size="2GB")
    model.config.dtype = model.config.get_text_config().dtype = torch.float32
    model.config.save_pretrained(folder)
    # A decoder's tokenizer often cannot pad, or pads on the left, which would shift positions.
    tokenizer.pad_token = tokenizer.pad_token or next(iter(tokenizer.all_special_tokens), None)
    tokenizer.padding_side = tokenizer.init_kwargs["padding_side"] = "right"
    tokenizer.save_pretrained(folder)
