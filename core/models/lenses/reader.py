"""A model's states where it makes its predictions, and what its head says of any state."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ..loading.checkpoints import Checkpoint
from ..plan import Plan
from ..running.blocks import wrapping
from ..running.model import Model
from ..running.outputs import features_of, final, for_each, is_multi_label, start_of
from ..running.predictions import logits_of
from .probes import POOLINGS, Probe, Prober

PASSAGE_TOKENS = 64


class Reader:
    """Every state is taken after the final norm, if the model has one.

    `labels` names the outputs, unless they are tokens.
    """

    labels: Sequence[str] = ()

    def __init__(self, checkpoint: Checkpoint, device: str) -> None:
        self.model = model = Model(checkpoint, device, with_head=True, with_attention=True)
        self._require_chained()
        if model.kind == "masked" and model.tokenizer.mask_token_id is None:
            raise model.refusal("it is an encoder, and its tokenizer has no mask token")
        self._norms = [model.body.get_submodule(model.layout.norm)] if model.layout.norm else []
        cause = "its head does not read each token's last state by itself"
        with model.refusing(cause):
            probers = (Prober(model.tokenizer, model.kind, pooling) for pooling in POOLINGS)
            if not (prober := next(filter(self._gives_own_output, probers), None)):
                raise model.refusal(cause)
        self.prober = prober
        if "classifier" in model.kind:
            self.labels = [name for _, name in sorted(model.network.config.id2label.items())]

    def _require_chained(self) -> None:
        if not self.model.layout.chained:
            raise self.model.refusal("it does work of its own between its blocks")

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """The ids of the passages that a lens is fitted on."""
        length = min(PASSAGE_TOKENS, self.model.max_length)
        return self.model.tokenizer(list(texts), truncation=True, max_length=length)["input_ids"]

    def _gives_own_output(self, prober: Prober) -> bool:
        probes = [prober.whole(self.model.trial_texts()[0]["input_ids"])]
        own = final(self.model, probes, Plan.first(self.model.depth))
        return self.model.is_close(self._logits(self.states(probes)[-1]), own.flatten(0, -2))

    def states(
        self, probes: Sequence[Probe], skip: int = 0, known: Sequence[Tensor] = ()
    ) -> Tensor:
        """(layers from 1, predictions, width). With a layer to `skip`, only the last is given.

        `known` are the probes' `block_states`, so that no earlier layer is run again.
        """
        plan = Plan.first(self.model.depth, without=[skip])

        def run(model: Model, places: list[int], batch: Sequence[Probe]) -> list[Tensor]:
            found: list[Tensor] = []
            start = start_of(model, plan, known, places)
            features = features_of(model, batch)
            model.forward(
                features, plan, lambda _, own: found.append(own), finish=False, start=start
            )
            layers = torch.stack(found[-1:] if skip else found[1:])
            with torch.inference_mode():
                if model.layout.norm:
                    layers = model.body.get_submodule(model.layout.norm)(layers)
                return self._read(model, batch, layers)

        if not (found := torch.cat(for_each(self.model, probes, run), dim=1)).isfinite().all():
            raise self.model.not_finite()
        return found

    def _read(self, model: Model, batch: Sequence[Probe], layers: Tensor) -> list[Tensor]:
        """Each probe's (layers, predictions, width), from (layers, probes, tokens, width)."""
        layers = layers.float().cpu()
        return [
            torch.from_numpy(one.reads) @ layers[:, at, : len(one)] for at, one in enumerate(batch)
        ]

    def _logits(self, states: Tensor) -> Tensor:
        rows = states.to(self.model.device, self.model.network.dtype)
        with wrapping(self._norms, lambda _, normed: normed):
            return torch.cat(list(logits_of(self.model, rows)))

    def log_probabilities(self, states: Tensor) -> Tensor:
        """From (rows, width). Where a text can have several labels, each one's absence follows."""
        logits = self._logits(states)
        if is_multi_label(self.model):
            return functional.logsigmoid(torch.cat([logits, -logits], dim=1)).cpu()
        return logits.log_softmax(dim=1).cpu()

    def _with_attention(self, model: Model, batch: Sequence[Probe]) -> Any:
        return model.forward(features_of(model, batch) | {"output_attentions": True})

    def attention(self, probes: Sequence[Probe], ids: Sequence[int]) -> Tensor | None:
        """(predictions, layers, heads, the text's tokens). None unless every layer gives it."""
        is_added, found = torch.from_numpy(self.prober.is_added(ids)), []

        def run(model: Model, _: list[int], batch: Sequence[Probe]) -> list[Any]:
            layers = getattr(self._with_attention(model, batch), "attentions", None) or ()
            shapes = {getattr(layer, "shape", ())[1:] for layer in layers}
            if len(layers) != model.depth or len(shapes) > 1 or len(shapes.pop()) != 3:
                return [None] * len(batch)
            return list(torch.stack(layers, dim=1).float().cpu())

        for probe, own in zip(probes, for_each(self.model, probes, run), strict=True):
            if own is None:
                return None
            weights = torch.from_numpy(probe.reads) @ own[..., : len(probe), : len(probe)]
            # A probe has the text's special tokens, and its first words.
            is_read = is_added | ((~is_added).cumsum(0) <= len(probe) - is_added.sum())
            found.append(weights.new_zeros(*weights.shape[:-1], len(ids)))
            found[-1][..., is_read] = weights
        return torch.cat(found, dim=2).movedim(2, 0)
