"""The modules that follow the pooling in a sentence-transformers model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import safetensors.torch
import torch

from ..arrays import Floats
from .loading.checkpoints import Checkpoint, fetch
from .loading.sentence_models import SentenceModel, read_json

TANH, IDENTITY = "torch.nn.modules.activation.Tanh", "torch.nn.modules.linear.Identity"


@dataclass(frozen=True)
class Normalize:
    """Scales each vector to unit length."""

    def __call__(self, vectors: Floats) -> Floats:
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


@dataclass(frozen=True)
class Dense:
    """A linear layer, with a `weight` of (outputs, inputs), and then its activation."""

    weight: Floats
    bias: Floats
    activation: str = IDENTITY

    def __call__(self, vectors: Floats) -> Floats:
        outputs = vectors @ self.weight.T + self.bias
        return np.tanh(outputs) if self.activation == TANH else outputs


Head = Sequence[Normalize | Dense]


def read_head(checkpoint: Checkpoint, own: SentenceModel) -> Head | None:
    """Read a model's modules. None if any is of a kind that is not here."""
    modules = [_read_module(checkpoint, *module) for module in own.head]
    return None if None in modules else [module for module in modules if module]


def _read_module(checkpoint: Checkpoint, kind: str, folder: str) -> Normalize | Dense | None:
    if kind != "Dense":
        return Normalize() if kind == "Normalize" else None
    activation = read_json(checkpoint, f"{folder}/config.json").get("activation_function", TANH)
    if path := fetch(checkpoint, f"{folder}/model.safetensors"):
        tensors = safetensors.torch.load_file(path)
    elif path := fetch(checkpoint, f"{folder}/pytorch_model.bin"):
        tensors = torch.load(path, "cpu", weights_only=True)
    if not path or activation not in (TANH, IDENTITY) or "residual.weight" in tensors:
        return None
    weight = tensors["linear.weight"].float()
    bias = tensors.get("linear.bias", torch.zeros(len(weight))).float()
    return Dense(weight.numpy(), bias.numpy(), activation)


def apply(head: Head, vectors: Floats) -> Floats:
    for module in head:
        vectors = module(vectors)
    return vectors
