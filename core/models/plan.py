"""What is to be run of a model. The same plan is measured, and then saved."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any

from ..arrays import Arrays
from ..hashing import digest

_DENSE = "dense:"


@dataclass(frozen=True)
class Plan:
    """The `layers` to run, counted from 1 and in order.

    `weights` are tensors that replace the model's own, named within the part that holds the blocks,
    as in "layers.3.mlp.down_proj.weight", so they suit a model with or without its head.
    `dense` is the weight and bias of any linear layer that follows an embedder.
    """

    layers: tuple[int, ...]
    weights: Mapping[str, Any] = field(default_factory=dict)
    dense: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def fingerprint(self) -> str:
        arrays = self.to_arrays().items()
        return digest(self.layers, {name: sha256(own.data).hexdigest() for name, own in arrays})

    def to_arrays(self) -> Arrays:
        """The changed weights. NumPy has no bfloat16, so that type's bits are kept as int16."""
        import torch

        named = {**self.weights, **{_DENSE + name: own for name, own in self.dense.items()}}
        return {
            name: (own.view(torch.int16) if own.dtype == torch.bfloat16 else own).numpy()
            for name, own in named.items()
        }

    @classmethod
    def from_arrays(cls, layers: tuple[int, ...], arrays: Arrays) -> "Plan":
        import torch

        named = {name: torch.from_numpy(own) for name, own in arrays.items()}
        named |= {
            n: own.view(torch.bfloat16) for n, own in named.items() if own.dtype == torch.int16
        }
        dense = {n.removeprefix(_DENSE): named.pop(n) for n in arrays if n.startswith(_DENSE)}
        return cls(layers, named, dense)

    @classmethod
    def first(cls, count: int, without: Collection[int] = ()) -> "Plan":
        return cls(tuple(layer for layer in range(1, count + 1) if layer not in without))
