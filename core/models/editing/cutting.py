"""Making a plan into an ordinary transformers model, and saving it.

Nothing here checks that the saved model runs as the plan does. Its caller must.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from transformers import MODEL_FOR_TEXT_ENCODING_MAPPING, AutoConfig, AutoModelForTextEncoding

from ...errors import LayerscopeError, as_os_errors
from ..hardware.failures import first_line
from ..loading import blockwise, files, networks
from ..loading.checkpoints import Checkpoint
from ..plan import Plan

_RERANKER_FILES = ("modules.json", "config_sentence_transformers.json", "sentence_bert_config.json")


def cannot_cut(checkpoint: Checkpoint, cause: str) -> LayerscopeError:
    return LayerscopeError(
        f'The model "{checkpoint.source}" cannot be saved with only those layers: {cause}. Nothing '
        "was saved."
    )


@contextmanager
def saving(checkpoint: Checkpoint) -> Iterator[None]:
    """Within this context, a configuration that refuses its new layers is reported as such."""
    try:
        with networks.quietly(), as_os_errors():
            yield
    except (OSError, LayerscopeError):
        raise
    except Exception as error:  # A config checks itself, and each family raises types of its own.
        raise cannot_cut(checkpoint, f"its config refuses that ({first_line(error)})") from None


def saved_type(checkpoint: Checkpoint) -> torch.dtype:
    """The checkpoint's own type. Mixed or merged weights need a wider one."""
    stored = networks.stored_tensors(checkpoint).values()
    types = {one.dtype for one in stored if one.is_floating_point()}
    if len(types) > 1 or files.has_adapter(checkpoint):
        return torch.float32
    return next(iter(types), None) or networks.build_skeleton(checkpoint).dtype


def cut(checkpoint: Checkpoint, plan: Plan, with_head: bool, config: Any = None) -> Any:
    """The network with only the plan's layers. Its weights keep the checkpoint's type."""
    if checkpoint.is_untrained:
        raise LayerscopeError(f"{checkpoint.name} is only a baseline, and is not worth saving.")
    skeleton = networks.build_skeleton(checkpoint, with_head, config)
    if networks.studied_part(skeleton) is not skeleton:
        if type(skeleton.config) not in MODEL_FOR_TEXT_ENCODING_MAPPING:
            raise cannot_cut(checkpoint, "it is an encoder-decoder whose encoder cannot load alone")
        with torch.device("meta"):
            skeleton = AutoModelForTextEncoding.from_config(skeleton.config)
    with networks.explaining_failure(checkpoint):
        files.fetch_optional(checkpoint, "generation_config.json")
        network = networks.pretrained(checkpoint, skeleton, saved_type(checkpoint))
    body = networks.text_part(network)
    changed = {name: weights.to("cpu", network.dtype) for name, weights in plan.weights.items()}
    body.load_state_dict(changed, strict=False, assign=True)
    with saving(checkpoint):
        _keep_layers(body, network.config.get_text_config(), [n - 1 for n in plan.layers])
    return network


def _keep_layers(body: Any, config: Any, places: list[int]) -> None:
    """Cut the list of blocks, and each list in the config with an entry a layer: `layer_types`."""
    depth = config.num_hidden_layers
    for blocks in blockwise.block_lists(body):
        for at in reversed(range(depth) if len(blocks) == depth else ()):
            if at not in places:
                del blocks[at]
    for name, value in list(vars(config).items()):
        is_by_layer = isinstance(value, list) and len(value) == depth
        if is_by_layer and name != "architectures" and "token" not in name:
            setattr(config, name, [value[at] for at in places])
    if config.num_hidden_layers != len(places):  # Some families count it from those lists.
        config.num_hidden_layers = len(places)


def save(checkpoint: Checkpoint, plan: Plan, folder: Path, with_head: bool) -> None:
    """Write the network with its tokenizer, and with any processor of images or sound."""
    network = cut(checkpoint, plan, with_head)
    # Without a head it is for vectors, and must read special tokens as plain text, as we do.
    tokenizer = networks.load_tokenizer(checkpoint, split_special_tokens=not with_head)
    with saving(checkpoint):
        network.save_pretrained(folder, max_shard_size="2GB")
        tokenizer.save_pretrained(folder)
    is_reranker = with_head and networks.kind_of(checkpoint) == "reranker"
    for name in (*networks.PROCESSOR_FILES, *(_RERANKER_FILES if is_reranker else ())):
        if path := files.fetch_optional(checkpoint, name):
            shutil.copyfile(path, folder / name)


def ask_for_float32(folder: Path) -> None:
    """Have a saved model run in float32, whatever type its weights have."""
    config = AutoConfig.from_pretrained(folder)
    config.dtype = config.get_text_config().dtype = torch.float32
    config.save_pretrained(folder)
