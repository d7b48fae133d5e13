"""An embedder read like a classifier, whose labels are the words nearest to a text's vector."""

import copy
from collections.abc import Sequence
from typing import Any

import torch
from sentence_transformers.sentence_transformer.modules import Pooling
from torch import Tensor
from torch.nn import functional

from ...arrays import Floats
from ..loading import networks, sentence_models
from ..loading.checkpoints import Checkpoint
from ..plan import Plan
from ..running.model import Model
from ..running.outputs import features_of, final
from ..vectors.text_encoder import TextEncoder
from . import SHARPNESS
from .probes import POOLINGS, Probe, Prober
from .reader import Reader


class EmbedderReader(Reader):
    """A layer's state is the unit vector that the model would give if it ended there."""

    def __init__(self, checkpoint: Checkpoint, device: str) -> None:
        pipeline = sentence_models.load(checkpoint)
        self.model = model = Model(checkpoint, device, with_attention=True, pipeline=pipeline)
        self._require_chained()
        self._encoder, self._vectors = TextEncoder(model), torch.empty(0)
        self._width = pipeline.truncate_dim if pipeline else None
        (empty,), shares = self._encoder.tokenise([""])
        pooling = self._encoder.facts["default_pooling"]
        pooling = pooling if pooling in POOLINGS else "mean"
        self.prober = Prober(model.tokenizer, model.kind, pooling, empty["input_ids"], shares)
        cause = "its vector is not pooled from its last layer"
        with model.refusing(cause):
            probes = [self.prober.whole(self.encode(["A river."])[0])]
            own = self._unit(final(model, probes, Plan.first(model.depth)))
            if not model.is_close(self.states(probes)[-1], own):
                raise model.refusal(cause)

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """With the model's default prompt, and cut to its length."""
        return [one["input_ids"] for one in self._encoder.tokenise(list(texts))[0]]

    def uncut(self, text: str) -> list[int]:
        with networks.quietly():  # The tokenizer warns of a text that is too long.
            return self._encoder.tokenise([text], whole=True)[0][0]["input_ids"]

    def embed(self, words: Sequence[str]) -> Floats:
        return self.states([self.prober.whole(ids) for ids in self.encode(words)])[-1].numpy()

    def among(self, words: Sequence[str], vectors: Floats) -> "EmbedderReader":
        """A reader of the same model, whose labels are these words."""
        reader = copy.copy(self)
        reader.labels, reader._vectors = list(words), torch.from_numpy(vectors)
        return reader

    def log_probabilities(self, states: Tensor) -> Tensor:
        """A softmax of the cosines, standardised since their spread differs between models."""
        cosines = functional.normalize(states) @ self._vectors.T
        spread, mean = torch.std_mean(cosines, dim=1, correction=0, keepdim=True)
        return (SHARPNESS * (cosines - mean) / spread.clamp(min=1e-9)).log_softmax(dim=1)

    def _unit(self, vectors: Tensor) -> Tensor:
        return functional.normalize(vectors[:, : self._width].float()).cpu()

    def _read(self, model: Model, batch: Sequence[Probe], layers: Tensor) -> list[Tensor]:
        modules = list(model.pipeline)[1:] if model.pipeline else [Pooling(model.width, "mean")]
        features, vectors = features_of(model, batch), []
        for states in layers:
            found = features | {"token_embeddings": states}
            for module in modules:
                found = module(found)
            vectors.append(self._unit(found["sentence_embedding"]))
        return list(torch.stack(vectors).split(1, dim=1))

    def _with_attention(self, model: Model, batch: Sequence[Probe]) -> Any:
        """A sentence-transformers model does not pass the weights on."""
        with torch.inference_mode():
            features = model.padded([one.inputs for one in batch])
            return model.network(**features, output_attentions=True)
