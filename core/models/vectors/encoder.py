"""What the encoders of words and of texts share: reading a model's layers, and checking them."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor

from ...arrays import Arrays, Floats, Integers
from ...errors import LayerscopeError
from ...inputs.items.item_set import Item
from ..loading.blockwise import parameters_per_layer
from ..loading.kinds import CLASSIFIERS
from ..plan import Plan
from ..running.model import Model

_T = TypeVar("_T")


class Encoder(ABC):
    """Gives what the hidden-state cache keeps for a chunk of items.

    With `as_if_cut`, every layer passes through the final norm, as it would if the model ended
    there. With a `plan`, only its last layer is kept.
    """

    def __init__(self, model: Model, as_if_cut: bool, plan: Plan | None) -> None:
        self.model, self._as_if_cut, self._plan = model, as_if_cut, plan
        kind = "decoder" if model.is_causal else "encoder"
        self.facts: dict[str, Any] = {
            "kind": "encoder-decoder" if model.is_encoder_decoder else kind,
            "is_classifier": model.kind in CLASSIFIERS,
            "max_length": model.max_length,
            "final_norm": model.layout.norm is not None,
            "prefix": "",
            "device": model.device,
            "precision": model.precision,
            "ignores_padding": model.can_pad,
            "layer_parameters": parameters_per_layer(model.body),
        }

    @abstractmethod
    def encode(self, items: Sequence[Item]) -> Arrays:
        """Give the items' `states`, as (vectors, layers from 0, width), one item after another.

        `counts` is each item's number of vectors. An item with none has its reason in `problems`.
        `split` flags the words of several subwords, and `cropped` the items cut to fit the model.
        """

    def _in_batches(
        self, lengths: Sequence[int], work: Callable[[Model, Integers], Sequence[_T]]
    ) -> list[_T]:
        try:
            return self.model.in_batches(lengths, work)
        except IndexError:
            raise LayerscopeError(
                f'The tokenizer of "{self.model.name}" gives tokens that the model does not '
                "have. Save the model with the tokenizer that it was trained with."
            ) from None

    def _read_layers(
        self,
        model: Model,
        features: dict[str, Any],
        before_norm: Callable[[Tensor], Tensor] = lambda states: states,
        after_norm: Callable[[Tensor], Tensor] = lambda states: states,
        only: tuple[Tensor, ...] | None = None,
    ) -> tuple[Floats, Any]:
        """Run a batch, and keep some (vectors, width) of each layer as it is made.

        Returns those as (vectors, layers, width), and the library's output if the pass finished.
        """
        last = self._plan.layers[-1] if self._plan else model.depth
        layers = []

        def read(layer: int, states: Tensor) -> None:
            if not self._plan or layer == last:
                kept = before_norm(states)
                kept = model.as_if_last(layer, kept) if self._as_if_cut else kept
                layers.append(after_norm(kept.float()))

        output = model.forward(features, self._plan, read, finish=last == model.depth, only=only)
        if not (states := torch.stack(layers, dim=1)).isfinite().all():
            raise model.not_finite()
        return states.cpu().numpy(), output

    def _entry(self, states: Sequence[Floats], **by_item: Sequence[object]) -> Arrays:
        """Gather the usable items' states, and the arrays that have a value for each item."""
        return {
            "states": np.concatenate(states) if states else np.empty(0),
            "facts": np.array(json.dumps(self.facts)),
            **{name: np.array(values) for name, values in by_item.items()},
        }
