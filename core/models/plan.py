"""What is to be run of a model. The same plan is measured, and then saved."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Plan:
    """The `layers` to run, counted from 1 and in order.

    `weights` are tensors that replace the model's own, named within the part that holds the blocks,
    as in "layers.3.mlp.down_proj.weight", so they suit a model with or without its head.
    """

    layers: tuple[int, ...]
    weights: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def first(cls, count: int, without: Collection[int] = ()) -> "Plan":
        return cls(tuple(layer for layer in range(1, count + 1) if layer not in without))
