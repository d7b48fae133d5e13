"""Loading a pretrained model and its tokenizer, and refusing those that are incomplete."""

import copy
import errno
import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import torch
import transformers
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedConfig

from ...errors import LayerscopeError, describe_os_error
from ..hardware.devices import choose_device, has_bfloat16
from ..hardware.failures import first_line, if_out_of_memory
from . import blockwise
from .checkpoints import Checkpoint, refuse_adapter
from .weight_files import fetch_safetensors
from .weights import check_head, check_weights_match, no_head_error

Inputs = dict[str, list[int]]
"""One sentence as the model takes it: `input_ids`, and `token_type_ids` if it has them."""

_DEFAULT_MAX_LENGTH = 512
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LoadedModel:
    """A model ready to run. For an encoder-decoder, `network` is only the encoder.

    If it `is_blockwise`, each call reads all of its weights from disk again.
    """

    name: str
    network: Any
    tokenizer: Any
    device: str
    max_length: int
    is_encoder_decoder: bool
    is_blockwise: bool = False
    parameter_count: int = 0

    @property
    def precision(self) -> str:
        return str(self.network.dtype).removeprefix("torch.")

    def forward(self, batch: Sequence[Inputs], filler: int | None = None, **options: bool) -> Any:
        """Pad a batch and run it. Padding goes on the right, where it shifts no position.

        `filler` is the token to pad with, if not the tokenizer's own.
        """
        longest = max(len(inputs["input_ids"]) for inputs in batch)

        def padded(rows: list[list[int]], value: int) -> torch.Tensor:
            full = [row + [value] * (longest - len(row)) for row in rows]
            return torch.tensor(full, device=self.device)

        # A padding token may have been added to the tokenizer alone.
        vocabulary = getattr(self.network.config.get_text_config(), "vocab_size", 1)
        fillers = {"input_ids": filler or (self.tokenizer.pad_token_id or 0) % vocabulary}
        tensors = {k: padded([inputs[k] for inputs in batch], fillers.get(k, 0)) for k in batch[0]}
        mask = padded([[1] * len(inputs["input_ids"]) for inputs in batch], 0)
        with torch.inference_mode():
            return self.network(**tensors, attention_mask=mask, **options)

    def replica(self) -> "LoadedModel":
        """A copy that has modules of its own and shares this model's weights."""
        shared = {id(t): t for t in (*self.network.parameters(), *self.network.buffers())}
        return replace(self, network=copy.deepcopy(self.network, shared))


def load(
    checkpoint: Checkpoint, device: str, with_attention: bool = False, with_head: bool = False
) -> LoadedModel:
    """Load a model, by default without its language-model head.

    `with_attention` picks the slower attention that returns its weights.
    """
    device, name = choose_device(device), checkpoint.source
    dtype = getattr(torch, working_precision(checkpoint, device))
    settings = {"dtype": dtype} | ({"attn_implementation": "eager"} if with_attention else {})
    skeleton = build_skeleton(checkpoint, with_head, **settings)
    loader = head_loader(skeleton.config) if with_head else AutoModel
    parameters = blockwise.count_parameters(studied_part(skeleton))
    size = parameters * dtype.itemsize
    is_mapped = blockwise.is_large(size) and not checkpoint.is_untrained
    with explaining_failure(checkpoint):
        tokenizer = load_tokenizer(checkpoint)
        if checkpoint.is_untrained:
            torch.manual_seed(0)
            whole = loader.from_config(skeleton.config, **settings)
        elif is_mapped:
            stored = blockwise.map_tensors(fetch_safetensors(checkpoint))
            as_stored = {**settings, "dtype": blockwise.commonest_type(stored)}
            whole = blockwise.fill(skeleton, _pretrained(loader, checkpoint, as_stored), stored)
        else:
            whole = _pretrained(loader, checkpoint, settings)
    network = studied_part(whole).eval()
    _require_tokenizer(name, tokenizer)
    network.config.use_cache = network.config.get_text_config().use_cache = False
    is_blockwise = is_mapped and not blockwise.fits_on_card(size, device)
    with if_out_of_memory(
        f'The model "{name}" takes {size / 1e9:.1f} GB, and does not fit in the free memory of '
        f"{device}. Choose the device cpu, or a smaller model."
    ):
        if is_mapped:
            blockwise.place(network, device, dtype, is_blockwise)
        else:
            network.to(device)
    length = _max_length(network.base_model if with_head else network, tokenizer)
    is_part = network is not whole
    return LoadedModel(name, network, tokenizer, device, length, is_part, is_blockwise, parameters)


def working_precision(checkpoint: Checkpoint, device: str) -> str:
    """bfloat16 if it is asked for and the device has it, since emulating it is far too slow."""
    return "bfloat16" if checkpoint.precision == "bfloat16" and has_bfloat16(device) else "float32"


def build_skeleton(checkpoint: Checkpoint, with_head: bool = False, **settings: Any) -> Any:
    """Build the model on the meta device, with no weights. Only its config.json is downloaded."""
    # The library reports every unused task head; what matters is checked when the weights come.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name, options = checkpoint.source, hub_options(checkpoint)
    with explaining_failure(checkpoint):
        _refuse_remote_code(name, options)
        config = AutoConfig.from_pretrained(name, **options)
        if (loader := head_loader(config) if with_head else AutoModel) is None:
            raise no_head_error(name)
        with torch.device("meta"):
            skeleton = loader.from_config(config, trust_remote_code=False, **settings)
    if studied_part(skeleton).main_input_name != "input_ids":
        raise LayerscopeError(f'The model "{name}" does not read text. Choose a language model.')
    return skeleton


def head_loader(config: Any) -> Any:
    """The class that loads a model with its language-model head. None if its kind has no head."""
    if getattr(config, "is_encoder_decoder", False):
        return None
    is_masked = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING
    if is_masked and not getattr(config, "is_decoder", False):
        return transformers.AutoModelForMaskedLM
    is_causal = type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
    return transformers.AutoModelForCausalLM if is_causal else None


def studied_part(whole: Any) -> Any:
    """An encoder-decoder's encoder, or else the whole model."""
    return whole.get_encoder() if hasattr(whole, "decoder") and hasattr(whole, "encoder") else whole


def hub_options(checkpoint: Checkpoint) -> dict[str, Any]:
    revision = {} if checkpoint.is_folder else {"revision": checkpoint.revision}
    return {"trust_remote_code": False, **revision}


def load_tokenizer(checkpoint: Checkpoint, split_special_tokens: bool = True) -> Any:
    """In users' text, a special token such as [SEP] is read as the characters that spell it."""
    options = hub_options(checkpoint) | {"split_special_tokens": split_special_tokens}
    return AutoTokenizer.from_pretrained(checkpoint.source, **options)


def _pretrained(loader: Any, checkpoint: Checkpoint, settings: dict[str, Any]) -> Any:
    # Stop the library from asking the hub to convert .bin weights, and downloading both copies.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    whole, report = loader.from_pretrained(
        checkpoint.source,
        output_loading_info=True,
        ignore_mismatched_sizes=True,
        **settings,
        **hub_options(checkpoint),
    )
    body = whole if loader is AutoModel else whole.base_model
    if body is not whole:
        check_head(checkpoint.source, whole, report)
    check_weights_match(checkpoint.source, body, studied_part(body), report)
    return whole


@contextmanager
def explaining_failure(checkpoint: Checkpoint) -> Iterator[None]:
    """Within this context, any failure to read a checkpoint becomes a message."""
    try:
        yield
    except LayerscopeError:
        raise
    except Exception as error:  # Each file format and model family raises types of its own.
        _log.debug("Loading failed", exc_info=True)
        refuse_adapter(checkpoint.source, checkpoint.is_folder)
        raise _cannot_load(checkpoint.source, error) from None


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
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return LayerscopeError(f'The model "{name}" cannot be stored. {describe_os_error(error)}')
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
