"""Applying a PEFT adapter to its base model's weights."""

import re
import warnings
from typing import Any

import torch
import transformers
from torch import Tensor

from ...errors import LayerscopeError
from . import blockwise, files
from .checkpoints import ADAPTER_FILE, Checkpoint

_LOADERS = {
    "FEATURE_EXTRACTION": "AutoModel",
    "CAUSAL_LM": "AutoModelForCausalLM",
    "SEQ_2_SEQ_LM": "AutoModelForSeq2SeqLM",
    "SEQ_CLS": "AutoModelForSequenceClassification",
    "TOKEN_CLS": "AutoModelForTokenClassification",
    "QUESTION_ANS": "AutoModelForQuestionAnswering",
}


_HEADS = {"SEQ_CLS": "ForSequenceClassification", "TOKEN_CLS": "ForTokenClassification"}


def _folder_of(checkpoint: Checkpoint) -> str:
    """Where the adapter's files are, once they are downloaded."""
    weights = files.fetch(checkpoint, "adapter_model.safetensors")
    if not (weights := weights or files.fetch(checkpoint, "adapter_model.bin")):
        raise LayerscopeError(f'The PEFT adapter "{checkpoint.source}" has no weights.')
    return str(weights.parent)


def add_head(checkpoint: Checkpoint, config: Any) -> None:
    """Describe any classifier's head that an adapter brings, in its base's configuration."""
    if not (head := _HEADS.get(files.read_json(checkpoint, ADAPTER_FILE).get("task_type"))):
        return
    from peft import load_peft_weights

    weights = load_peft_weights(_folder_of(checkpoint), "cpu").items()
    sizes = (len(one) for name, one in weights if re.search(r"\b(classifier|score)\.", name))
    config.num_labels = min(sizes, default=config.num_labels)
    config.architectures = [type(config).__name__.removesuffix("Config") + head]


def merged_weights(checkpoint: Checkpoint, config: Any) -> dict[str, Tensor]:
    """The base model's weights with the adapter's added, in float32 so that none is rounded."""
    from peft import PeftModel

    adapter = files.read_json(checkpoint, ADAPTER_FILE)
    if "num_virtual_tokens" in adapter:
        raise LayerscopeError(
            f'The PEFT adapter "{checkpoint.source}" learns a prompt, and changes no weights, so '
            "its layers are those of its base model. Choose that model."
        )
    # An adapter's weights are named after the class that it was trained in.
    trained_in = (
        (adapter.get("auto_mapping") or {}).get("base_model_class")
        or _LOADERS.get(adapter.get("task_type"))
        or config.architectures[0]
    )
    with torch.device("meta"):
        named = getattr(transformers, trained_in)
        own = type(named.from_config(config)) if trained_in.startswith("Auto") else named
    stored = blockwise.map_tensors(files.fetch_weights(checkpoint))
    base = own.from_pretrained(None, config=config, state_dict=stored, dtype=torch.float32)
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Found missing adapter keys")
        adapted = PeftModel.from_pretrained(base, _folder_of(checkpoint), torch_device="cpu")
    merged = adapted.merge_and_unload()
    if checkpoint.base and adapter.get("task_type") in _HEADS:
        return dict(merged.state_dict())
    body, prefix = merged.base_model.state_dict(), f"{merged.base_model_prefix}."
    if not any(name.startswith(prefix) for name in stored):
        return body
    # The head is the stored one: that of the adapter's class may be absent, or random.
    changed = merged.state_dict()
    head = {name: changed.get(name, stored[name]) for name in stored if not name.startswith(prefix)}
    return head | {prefix + name: weights for name, weights in body.items()}
