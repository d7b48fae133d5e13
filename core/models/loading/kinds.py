"""What a model is, from its configuration and its head."""

from typing import Any, Literal

import transformers

Kind = Literal["embedder", "classifier", "token classifier", "reranker", "decoder", "masked"]
CLASSIFIERS = {
    "classifier": transformers.AutoModelForSequenceClassification,
    "reranker": transformers.AutoModelForSequenceClassification,
    "token classifier": transformers.AutoModelForTokenClassification,
}
"""Each kind's loader. A reranker is a classifier with one output."""


def is_causal(config: Any) -> bool:
    """Whether a token sees only those before it. Of an encoder-decoder, the encoder is meant."""
    text = config.get_text_config()
    settings = text.to_dict()
    if (
        getattr(config, "is_encoder_decoder", False)
        or settings.get("is_causal") is False
        or settings.get("use_bidirectional_attention") in (True, "all")
        or settings.get("attn_type") == "bi"
    ):
        return False
    if type(text) in transformers.MODEL_FOR_MASKED_LM_MAPPING:
        return bool(settings.get("is_decoder") or settings.get("causal"))
    return head_loader(config) is not None


def head_loader(config: Any) -> Any:
    """The class that loads a model with its language-model head. None if its family has no head."""
    if getattr(config, "is_encoder_decoder", False):
        return None
    is_masked = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING
    if is_masked and not getattr(config, "is_decoder", False):
        return transformers.AutoModelForMaskedLM
    if type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING:
        return transformers.AutoModelForImageTextToText
    is_decoder = type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
    return transformers.AutoModelForCausalLM if is_decoder else None


def kind_of(config: Any, with_head: bool) -> Kind:
    """By the head that it was saved with, or else by the language-model head it is loaded with."""
    saved_as = next(iter(config.architectures or ()), "")
    if saved_as.endswith("ForTokenClassification"):
        return "token classifier"
    if saved_as.endswith("ForSequenceClassification"):
        return "reranker" if config.num_labels == 1 else "classifier"
    has_head = with_head or "For" in saved_as or "LMHead" in saved_as
    if has_head and is_causal(config):
        return "decoder"
    is_masked = has_head and head_loader(config) is transformers.AutoModelForMaskedLM
    return "masked" if is_masked else "embedder"
