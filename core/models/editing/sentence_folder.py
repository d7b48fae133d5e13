"""Writing the files that make a transformers folder one that sentence-transformers loads.

They use that library's older names, which its newer releases still read.
"""

import re
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from tokenizers import Regex, normalizers
from transformers import AutoTokenizer, PreTrainedTokenizerFast

from ...store.atomic import write_json
from ..loading.sentence_models import POOLING_MODES, SentenceModel
from ..sentence_head import Dense, Head

_PROMPT_NAME = "default"


def write_modules(folder: Path, model: SentenceModel, width: int, head: Head) -> None:
    """Describe a `model` whose blocks are `width` wide, and whose pooling is followed by `head`."""
    kinds = ["Transformer", "Pooling", *(type(module).__name__ for module in head)]
    paths = [f"{at}_{kind}" if at else "" for at, kind in enumerate(kinds)]
    listed = [
        {"idx": at, "name": str(at), "path": path, "type": f"sentence_transformers.models.{kind}"}
        for at, (kind, path) in enumerate(zip(kinds, paths, strict=True))
    ]
    for path in paths[1:]:
        (folder / path).mkdir()
    write_json(folder / "modules.json", listed)
    reading = {"max_seq_length": model.max_length, "do_lower_case": model.lower_case}
    write_json(folder / "sentence_bert_config.json", reading)
    prompts = {"prompts": {_PROMPT_NAME: model.prompt}, "default_prompt_name": _PROMPT_NAME}
    whole = {"similarity_fn_name": "cosine", **(prompts if model.prompt else {})}
    write_json(folder / "config_sentence_transformers.json", whole)
    write_json(folder / paths[1] / "config.json", _pooling_config(model, width))
    for module, path in zip(head, paths[2:], strict=True):
        if isinstance(module, Dense):
            _write_dense(folder / path, module)


def make_tokenizer_clean(folder: Path, prompt: str) -> None:
    """Have a saved tokenizer do to each text after the prompt what `texts.clean` does.

    It is saved under the generic class, since a family's own class would drop these steps.
    """
    original = AutoTokenizer.from_pretrained(folder)
    if not original.is_fast:
        return
    backend = original.backend_tokenizer
    steps = [
        normalizers.NFC(),
        normalizers.Replace("\N{NO-BREAK SPACE}", " "),
        normalizers.Replace(Regex(r"\r\n?"), "\n"),
        normalizers.Replace(Regex(rf"(?<=\A{re.escape(prompt)})\s+"), ""),
        # A prompt alone keeps its spaces: that library counts its tokens.
        normalizers.Replace(Regex(rf"(?<=\S)(?<!\A{re.escape(prompt.rstrip())})\s+\z"), ""),
    ]
    backend.normalizer = normalizers.Sequence([*steps, *filter(None, [backend.normalizer])])
    PreTrainedTokenizerFast(
        tokenizer_object=backend,
        model_input_names=original.model_input_names,
        model_max_length=original.model_max_length,
        truncation_side=original.truncation_side,
        split_special_tokens=True,
        **original.special_tokens_map,
    ).save_pretrained(folder)


def _pooling_config(model: SentenceModel, width: int) -> dict[str, Any]:
    config = {"word_embedding_dimension": width, "include_prompt": model.pools_prompt}
    if len(model.poolings) > 1:  # Only the newer form keeps their order.
        return {**config, "pooling_mode": [POOLING_MODES[name][0] for name in model.poolings]}
    return config | {switch: name in model.poolings for name, (_, switch) in POOLING_MODES.items()}


def _write_dense(folder: Path, dense: Dense) -> None:
    outputs, inputs = dense.weight.shape
    sizes = {"in_features": inputs, "out_features": outputs, "bias": True}
    write_json(folder / "config.json", {**sizes, "activation_function": dense.activation})
    tensors = {"linear.weight": dense.weight, "linear.bias": dense.bias}
    as_stored = {name: np.ascontiguousarray(one, np.float32) for name, one in tensors.items()}
    safetensors.numpy.save_file(as_stored, folder / "model.safetensors", {"format": "pt"})
