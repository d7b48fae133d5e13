"""Where the parts are, in the families that are built exactly like BERT."""

from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn

_BERT = (
    *(f"attention.self.{name}" for name in ("query", "key", "value")),
    *("attention.output.dense", "attention.output.LayerNorm"),
    *("intermediate.dense", "output.dense", "output.LayerNorm"),
)
_DISTILBERT = (
    *(f"attention.{name}_lin" for name in ("q", "k", "v", "out")),
    *("sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm"),
)
_ALBERT = (
    *(f"attention.{name}" for name in ("query", "key", "value", "dense", "LayerNorm")),
    *("ffn", "ffn_output", "full_layer_layer_norm"),
)
_LIKE_BERT = ("bert", "camembert", "electra", "roberta", "xlm-roberta")
_GELUS = {"gelu": "none", "gelu_new": "tanh"}


@dataclass(frozen=True)
class Block:
    """Attention, then a feed-forward layer; each is added to its input, and then normalised."""

    query: nn.Linear
    key: nn.Linear
    value: nn.Linear
    merge: nn.Linear
    first_norm: nn.LayerNorm
    widen: nn.Linear
    narrow: nn.Linear
    second_norm: nn.LayerNorm


@dataclass(frozen=True)
class Stack:
    """`gelu` is torch's name for the approximation."""

    embeddings: nn.Module
    projection: nn.Module
    blocks: list[Block]
    heads: int
    gelu: str

    def embed(self, inputs: dict[str, Tensor]) -> Tensor:
        """From (sentences, tokens) each to (sentences, tokens, width)."""
        if not hasattr(self.embeddings, "token_type_embeddings"):
            inputs = {"input_ids": inputs["input_ids"]}
        return self.projection(self.embeddings(**inputs))


def read_stack(network: Any) -> Stack | None:
    """None for a model that is built in any other way."""
    config, projection = network.config, getattr(network, "embeddings_project", nn.Identity())
    if config.model_type in _LIKE_BERT and not config.is_decoder:
        layers, names, activation = network.encoder.layer, _BERT, config.hidden_act
    elif config.model_type == "distilbert":
        layers, names, activation = network.transformer.layer, _DISTILBERT, config.activation
    elif config.model_type == "albert" and config.num_hidden_groups == config.inner_group_num == 1:
        shared = network.encoder.albert_layer_groups[0].albert_layers[0]
        layers, names, activation = [shared] * config.num_hidden_layers, _ALBERT, config.hidden_act
        projection = network.encoder.embedding_hidden_mapping_in
    else:
        return None
    if activation not in _GELUS or not layers:
        return None
    blocks = [Block(*map(layer.get_submodule, names)) for layer in layers]
    heads = config.num_attention_heads
    return Stack(network.embeddings, projection, blocks, heads, _GELUS[activation])
