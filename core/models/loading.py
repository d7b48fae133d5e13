"""Loading a pretrained model, and settling its quirks once."""

import logging
from dataclasses import dataclass
from typing import Any

import torch
import transformers
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedConfig

from ..errors import LayerscopeError
from .checkpoints import Checkpoint
from .devices import choose_device

_UNSTATED_LENGTH = 512
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LoadedModel:
    """`network` is the stack of blocks to read: of an encoder-decoder, the encoder."""

    name: str
    network: Any
    tokenizer: Any
    device: str
    max_length: int
    is_encoder_decoder: bool

    def hidden_states(self, inputs: list[dict[str, list[int]]]) -> tuple[torch.Tensor, ...]:
        """The embedding output, then each block's: (sentences, tokens, width) each."""
        return tuple(self._run(inputs, output_hidden_states=True).hidden_states)

    def attentions(self, inputs: list[dict[str, list[int]]]) -> tuple[torch.Tensor, ...]:
        """Each block's (sentences, heads, query, key); empty if the model gives none."""
        return tuple(getattr(self._run(inputs, output_attentions=True), "attentions", None) or ())

    def _run(self, inputs: list[dict[str, list[int]]], **wanted: bool) -> Any:
        """Padding goes on the right, where it moves no position, and any id will do for it."""
        longest = max(len(one["input_ids"]) for one in inputs)

        def padded(rows: list[list[int]], filler: int) -> torch.Tensor:
            full = [row + [filler] * (longest - len(row)) for row in rows]
            return torch.tensor(full, device=self.device)

        fillers = {"input_ids": self.tokenizer.pad_token_id or 0}
        batch = {k: padded([one[k] for one in inputs], fillers.get(k, 0)) for k in inputs[0]}
        mask = padded([[1] * len(one["input_ids"]) for one in inputs], 0)
        with torch.inference_mode():
            return self.network(**batch, attention_mask=mask, **wanted)


def load(checkpoint: Checkpoint, device: str, with_attention: bool = False) -> LoadedModel:
    """Only eager attention gives its weights, and it is the slower kind."""
    device = choose_device(device)
    name = checkpoint.source
    options: dict[str, Any] = {"trust_remote_code": False}
    if not checkpoint.is_folder:
        options["revision"] = checkpoint.revision
    # The library reports every unused task head; what matters is checked below.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        _refuse_remote_code(name, options)
        config = AutoConfig.from_pretrained(name, **options)
        tokenizer = AutoTokenizer.from_pretrained(name, split_special_tokens=True, **options)
        form: dict[str, Any] = {"dtype": torch.float32}
        form |= {"attn_implementation": "eager"} if with_attention else {}
        report: Any = {"missing_keys": ()}
        if checkpoint.is_untrained:
            torch.manual_seed(0)
            network = AutoModel.from_config(config, **form)
        else:
            network, report = AutoModel.from_pretrained(
                name, config=config, output_loading_info=True, **form, **options
            )
    except LayerscopeError:
        raise
    except Exception as error:  # Each file format and model family raises types of its own.
        _log.debug("Loading failed", exc_info=True)
        raise _cannot_load(name, error) from None
    _refuse_incomplete(name, report["missing_keys"], tokenizer)
    has_two_halves = hasattr(network, "decoder") and hasattr(network, "encoder")
    if has_two_halves:
        network = network.get_encoder()
    if network.main_input_name != "input_ids":
        raise LayerscopeError(f'The model "{name}" does not read text. Choose a language model.')
    network.config.use_cache = False
    length = _max_length(network, tokenizer)
    return LoadedModel(name, network.eval().to(device), tokenizer, device, length, has_two_halves)


def _refuse_remote_code(name: str, options: dict[str, Any]) -> None:
    described, _ = PreTrainedConfig.get_config_dict(name, revision=options.get("revision"))
    # With a built-in type the library would quietly load its own class in the custom one's place,
    # which is right only if the weights fit. `_refuse_incomplete` checks that.
    if "auto_map" in described and described.get("model_type") not in transformers.CONFIG_MAPPING:
        raise _needs_remote_code(name)


def _needs_remote_code(name: str) -> LayerscopeError:
    return LayerscopeError(
        f'The model "{name}" needs remote code (trust_remote_code), which Layerscope never runs. '
        "Choose a model whose architecture is built into transformers."
    )


def _cannot_load(name: str, error: Exception) -> LayerscopeError:
    if "trust_remote_code" in str(error):
        return _needs_remote_code(name)
    cause = (str(error).strip().splitlines() or [type(error).__name__])[0][:300].rstrip(". ")
    return LayerscopeError(
        f'The model "{name}" cannot be loaded: {cause}. Check that it is a language model whose '
        "weights and tokenizer are all there; if a download was cut off, run it again."
    )


def _refuse_incomplete(name: str, missing: Any, tokenizer: Any) -> None:
    """The library fills missing weights at random, and makes up an empty tokenizer."""
    needed = sorted(key for key in missing if not {"pooler", "decoder"} & set(key.split(".")))
    if needed:
        raise LayerscopeError(
            f'The model "{name}" lacks {len(needed)} of its weights, such as {needed[0]}. It is '
            "incomplete, or needs remote code, which Layerscope never runs. Choose another."
        )
    if len(tokenizer) <= len(set(tokenizer.all_special_ids)) + 1:
        raise LayerscopeError(
            f'The model "{name}" has no tokenizer. Save it to the same folder with '
            "tokenizer.save_pretrained."
        )


def _max_length(network: Any, tokenizer: Any) -> int:
    positions = getattr(network.config, "max_position_embeddings", None) or 0
    table = getattr(getattr(network, "embeddings", None), "position_embeddings", None)
    if (padding := getattr(table, "padding_idx", None)) is not None:
        positions -= padding + 1  # RoBERTa counts positions from after its padding index.
    stated = [n for n in (positions, tokenizer.model_max_length) if 0 < n < 10**8]
    return int(min(stated, default=_UNSTATED_LENGTH))
