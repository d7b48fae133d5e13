"""Having sentence-transformers save a cut model, with a pooling and a linear layer after it."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, cast

import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import (
    Dense,
    Normalize,
    Pooling,
    Transformer,
)
from tokenizers import AddedToken, Regex, normalizers
from transformers import AutoTokenizer, PreTrainedTokenizerFast

from ...arrays import Floats
from ..loading import files, networks, sentence_models
from ..loading.checkpoints import Checkpoint
from ..options import OWN_POOLING
from ..plan import Plan
from . import cutting


def save(
    checkpoint: Checkpoint,
    plan: Plan,
    facts: Mapping[str, Any],
    pooling: str,
    linear: tuple[Floats, Floats] | None,
    folder: Path,
) -> None:
    """`facts` are a `TextEncoder`'s, with any `prompts` by role.

    `linear` is a weight and a bias, for unit vectors. Without it, they stay as the model has them.
    """
    model = sentence_models.load(checkpoint) or _from_plain(checkpoint, facts)
    transformer, *own = model
    transformer.model = cutting.cut(checkpoint, plan, with_head=False, config=transformer.config)
    if pooling != OWN_POOLING:
        mode = sentence_models.POOLING_MODES[pooling]
        own = [Pooling(transformer.get_embedding_dimension(), mode, facts["pools_prompt"])]
    elif width := model.truncate_dim:  # The library would cut the vectors after our modules.
        model.truncate_dim = None
        own.append(_dense(torch.eye(width, model.get_embedding_dimension())))
    if linear:
        own += [Normalize(), _dense(*(torch.tensor(one, dtype=torch.float32) for one in linear))]
    similarity = "cosine" if linear else facts.get("similarity", "cosine")
    prompts = facts.get("prompts") or {"default": facts["prompt"]}
    default = "document" if "document" in prompts else "default"  # What `embed` takes a text for.
    saved = SentenceTransformer(
        modules=[transformer],
        device="cpu",
        prompts=model.prompts
        | {name: text for name, text in prompts.items() if text or name != "default"},
        default_prompt_name=default if prompts[default] else None,
        similarity_fn_name=cast(Any, similarity),
    )
    # Given at the start, they would be rounded to the type of the first module.
    for module in [*own, Normalize()] if similarity == "cosine" else own:
        saved.append(module)
    with cutting.saving(checkpoint):
        saved.save(str(folder), create_model_card=False)
        if "message" not in transformer.modality_config:  # A chat template has spaces of its own.
            _make_tokenizer_clean(folder, prompts.values())


def save_as_it_is(checkpoint: Checkpoint, plan: Plan, max_length: int, folder: Path) -> None:
    """Keep the model's own modules, prompts and settings. A plain one is pooled by the mean."""
    if (model := sentence_models.load(checkpoint)) is None:
        model = _from_plain(checkpoint, {"max_length": max_length})
        model.append(Pooling(model[0].get_embedding_dimension(), "mean"))
    model[0].model = cutting.cut(checkpoint, plan, with_head=False, config=model[0].config)
    if plan.dense:
        ending = [Normalize()] if sentence_models.normalises(model) else []
        for module in (_dense(plan.dense["weight"].float(), plan.dense["bias"].float()), *ending):
            model.append(module)
    with cutting.saving(checkpoint):
        model.save(str(folder), create_model_card=False)


def _dense(weight: torch.Tensor, bias: torch.Tensor | None = None) -> Dense:
    outputs, inputs = weight.shape
    with torch.random.fork_rng(devices=[]):  # It draws weights first, from the caller's numbers.
        return Dense(inputs, outputs, bias is not None, torch.nn.Identity(), weight, bias)


def _from_plain(checkpoint: Checkpoint, facts: Mapping[str, Any]) -> Any:
    """Read texts as a `TextEncoder` does: with no chat template, and special tokens as text."""
    networks.load_tokenizer(checkpoint)
    with networks.explaining_failure(checkpoint):
        transformer = Transformer(
            str(files.folder_of(checkpoint)),
            model_kwargs={"dtype": networks.stored_type(checkpoint)},
            # On the left, padding would shift the positions.
            processor_kwargs={"split_special_tokens": True, "padding_side": "right"},
            max_seq_length=facts["max_length"],
            modality_config={
                "text": {"method": "forward", "method_output_name": "last_hidden_state"}
            },
            module_output_name="token_embeddings",
        )
    tokenizer = transformer.tokenizer
    tokenizer.pad_token = tokenizer.pad_token or next(iter(tokenizer.all_special_tokens), None)
    return SentenceTransformer(modules=[transformer], device="cpu")


def _make_tokenizer_clean(folder: Path, prompts: Collection[str]) -> None:
    """Have a saved tokenizer do to each text after the prompt what `texts.clean` does.

    It is saved under the generic class, since a family's own class would drop these steps.
    """
    original = AutoTokenizer.from_pretrained(folder)
    if not original.is_fast:
        return
    backend = original.backend_tokenizer
    if isinstance(backend.normalizer, normalizers.NFC | None) and not original.split_special_tokens:
        # Otherwise a text is cut at its special tokens first, and each part loses its outer spaces.
        special = (one for one in backend.get_added_tokens_decoder().values() if one.special)
        backend.add_special_tokens([AddedToken(one.content, normalized=True) for one in special])
    # A prompt alone keeps its spaces: that library counts its tokens.
    not_after_a_prompt = "".join(rf"(?<!\A{re.escape(one.rstrip())})" for one in prompts)
    steps = [
        normalizers.NFC(),
        normalizers.Replace("\N{NO-BREAK SPACE}", " "),
        normalizers.Replace(Regex(r"\r\n?"), "\n"),
        *(normalizers.Replace(Regex(rf"(?<=\A{re.escape(one)})\s+"), "") for one in prompts),
        normalizers.Replace(Regex(rf"(?<=\S){not_after_a_prompt}\s+\z"), ""),
    ]
    backend.normalizer = normalizers.Sequence([*steps, *filter(None, [backend.normalizer])])
    kept = ("model_input_names", "model_max_length", "padding_side", "truncation_side")
    PreTrainedTokenizerFast(
        tokenizer_object=backend,
        split_special_tokens=original.split_special_tokens,
        **{name: getattr(original, name) for name in kept},
        **original.special_tokens_map,
    ).save_pretrained(folder)
