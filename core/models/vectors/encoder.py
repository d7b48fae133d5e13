"""What the encoders of words and of texts share: a loaded model, and checks of what it gives."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...arrays import Arrays, Floats
from ...errors import LayerscopeError
from ...inputs.items.item_set import Item
from ..loading import networks
from ..loading.blockwise import parameters_per_layer
from ..loading.checkpoints import Checkpoint
from ..options import Reading
from ..running.runner import Runner, Selection


class Encoder(ABC):
    """Loads a model, and gives what the hidden-state cache keeps for a chunk of items."""

    def __init__(self, checkpoint: Checkpoint, device: str, reading: Reading) -> None:
        self.model = networks.load(checkpoint, device)
        self._runner, self._reading = Runner(self.model), reading
        built = self._runner.architecture
        kind = "decoder" if built.is_causal else "encoder"
        self.facts: dict[str, Any] = {
            "kind": "encoder-decoder" if self.model.is_encoder_decoder else kind,
            "max_length": self.model.max_length,
            "final_norm": built.norm is not None,
            "prefix": "",
            "device": self.model.device,
            "precision": self.model.precision,
            "ignores_padding": self._runner.can_pad,
            "layer_parameters": parameters_per_layer(self.model.network),
        }

    @abstractmethod
    def encode(self, items: Sequence[Item]) -> Arrays:
        """Give the items' `states`, as (vectors, layers from 0, width), one item after another.

        `counts` is each item's number of vectors. An item with none has its reason in `problems`.
        `split` flags the words of several subwords, and `cropped` the items cut to fit the model.
        """

    def _run(self, sentences: Sequence[Selection]) -> list[Floats]:
        try:
            states = self._runner.hidden_states(sentences, self._reading) if sentences else []
        except IndexError:
            raise LayerscopeError(
                f'The tokenizer of "{self.model.name}" gives tokens that the model does not '
                "have. Save the model with the tokenizer that it was trained with."
            ) from None
        if not all(np.isfinite(one).all() for one in states):
            raise LayerscopeError(
                f'The model "{self.model.name}" gives values that are not finite. Its weights '
                "may be damaged, or its training may have diverged."
            )
        return states

    def _entry(self, states: Sequence[Floats], **by_item: Sequence[object]) -> Arrays:
        """Gather the usable items' states, and the arrays that have a value for every item."""
        return {
            "states": np.concatenate(states) if states else np.empty(0),
            "facts": np.array(json.dumps(self.facts)),
            **{name: np.array(values) for name, values in by_item.items()},
        }
