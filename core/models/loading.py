"""Loading a pretrained model and its tokenizer, and refusing those that are incomplete."""

import copy
import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
import transformers
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedConfig

from ..errors import LayerscopeError
from .checkpoints import Checkpoint, refuse_adapter
from .devices import choose_device
from .failures import first_line, if_out_of_memory
from .weights import check_weights_match

Inputs = dict[str, list[int]]
"""One sentence as the model takes it: `input_ids`, and `token_type_ids` if it has them."""

_DEFAULT_MAX_LENGTH = 512
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LoadedModel:
    """A model ready to run. For an encoder-decoder, `network` is only the encoder."""

    name: str
    network: Any
    tokenizer: Any
    device: str
    max_length: int
    is_encoder_decoder: bool

    def forward(self, batch: Sequence[Inputs], filler: int | None = None, **options: bool) -> Any:
        """Pad a batch and run it. Padding goes on the right, where it shifts no position.

        `filler` is the token to pad with, if not the tokenizer's own.
        """
        longest = max(len(inputs["input_ids"]) for inputs in batch)

        def padded(rows: list[list[int]], value: int) -> torch.Tensor:
            full = [row + [value] * (longest - len(row)) for row in rows]
            return torch.tensor(full, device=self.device)

        fillers = {"input_ids": filler or self.tokenizer.pad_token_id or 0}
        tensors = {k: padded([inputs[k] for inputs in batch], fillers.get(k, 0)) for k in batch[0]}
        mask = padded([[1] * len(inputs["input_ids"]) for inputs in batch], 0)
        with torch.inference_mode():
            return self.network(**tensors, attention_mask=mask, **options)

    def replica(self) -> "LoadedModel":
        """A copy that has modules of its own and shares this model's weights."""
        shared = {id(t): t for t in (*self.network.parameters(), *self.network.buffers())}
        return replace(self, network=copy.deepcopy(self.network, shared))


def load(checkpoint: Checkpoint, device: str, with_attention: bool = False) -> LoadedModel:
    """Load a model in float32. `with_attention` picks the slower attention that returns weights."""
    device = choose_device(device)
    name = checkpoint.source
    options: dict[str, Any] = {"trust_remote_code": False}
    if not checkpoint.is_folder:
        options["revision"] = checkpoint.revision
    # The library reports every unused task head; what matters is checked below.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    # Stop the library from asking the hub to convert .bin weights, and downloading both copies.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    try:
        _refuse_remote_code(name, options)
        config = AutoConfig.from_pretrained(name, **options)
        tokenizer = AutoTokenizer.from_pretrained(name, split_special_tokens=True, **options)
        settings: dict[str, Any] = {"dtype": torch.float32}
        settings |= {"attn_implementation": "eager"} if with_attention else {}
        report: Any = None
        if checkpoint.is_untrained:
            torch.manual_seed(0)
            whole = AutoModel.from_config(config, **settings)
        else:
            settings |= {"output_loading_info": True, "ignore_mismatched_sizes": True}
            whole, report = AutoModel.from_pretrained(name, config=config, **settings, **options)
    except LayerscopeError:
        raise
    except Exception as error:  # Each file format and model family raises types of its own.
        _log.debug("Loading failed", exc_info=True)
        refuse_adapter(name, checkpoint.is_folder)
        raise _cannot_load(name, error) from None
    is_encoder_decoder = hasattr(whole, "decoder") and hasattr(whole, "encoder")
    network = whole.get_encoder() if is_encoder_decoder else whole
    if report:
        check_weights_match(name, whole, network, report)
    _require_tokenizer(name, tokenizer)
    if network.main_input_name != "input_ids":
        raise LayerscopeError(f'The model "{name}" does not read text. Choose a language model.')
    network.config.use_cache = network.config.get_text_config().use_cache = False
    gigabytes = sum(weights.nbytes for weights in network.parameters()) / 1e9
    with if_out_of_memory(
        f'The model "{name}" takes {gigabytes:.1f} GB, and does not fit in the free memory of '
        f"{device}. Choose the device cpu, or a smaller model."
    ):
        network.eval().to(device)
    max_length = _max_length(network, tokenizer)
    return LoadedModel(name, network, tokenizer, device, max_length, is_encoder_decoder)


def _refuse_remote_code(name: str, options: dict[str, Any]) -> None:
    config, _ = PreTrainedConfig.get_config_dict(name, revision=options.get("revision"))
    # With a built-in type the library would quietly load its own class in the custom one's place,
    # which is right only if the weights fit. `check_weights_match` checks that.
    if "auto_map" in config and config.get("model_type") not in transformers.CONFIG_MAPPING:
        raise _needs_remote_code(name)


def _needs_remote_code(name: str) -> LayerscopeError:
    return LayerscopeError(
        f'The model "{name}" needs remote code (trust_remote_code), which Layerscope never runs. '
        "Choose a model whose architecture is built into transformers."
    )


def _cannot_load(name: str, error: Exception) -> LayerscopeError:
    if "trust_remote_code" in str(error):
        return _needs_remote_code(name)
    cause = first_line(error)
    if "above report" in cause:  # That report is not shown.
        cause = "its weights do not fit the architecture in its config.json"
    return LayerscopeError(
        f'The model "{name}" cannot be loaded: {cause}. Check that it is a language model whose '
        "weights and tokenizer are all there; if a download was cut off, run it again."
    )


def _require_tokenizer(name: str, tokenizer: Any) -> None:
    """Where its files are missing, the library makes a tokenizer of special tokens alone."""
    if len(tokenizer) <= len(set(tokenizer.all_special_ids)) + 1:
        raise LayerscopeError(
            f'The model "{name}" has no tokenizer. Save it to the same folder with '
            "tokenizer.save_pretrained."
        )


def stated_positions(config: Any) -> int:
    """The maximum length in a config, or 0. Multimodal models keep it in their text config."""
    for part in (config, config.get_text_config()):
        for name in ("max_position_embeddings", "max_seq_len"):
            if positions := getattr(part, name, None):
                return positions
    return 0


def _max_length(network: Any, tokenizer: Any) -> int:
    """The most tokens that both the model and its tokenizer accept."""
    positions = stated_positions(network.config)
    embedding = getattr(getattr(network, "embeddings", None), "position_embeddings", None)
    if (padding := getattr(embedding, "padding_idx", None)) is not None:
        positions -= padding + 1  # Such a model numbers its positions from after that index.
    stated = [n for n in (positions, tokenizer.model_max_length) if 0 < n < 10**8]
    return int(min(stated, default=_DEFAULT_MAX_LENGTH))
