"""A stored layer ablation, read without a model."""

from functools import cached_property
from typing import Any, TypedDict

import pandas as pd

from ...measures.stack import LayerStack
from ...tabular import nested_lists, records
from ..layer_measures import DENDROGRAM_ARRAYS, SIMILARITY_ARRAYS
from ..result import Public, Result
from .settings import AblationSettings

STACKS = ("encoder", "decoder")


class Facts(TypedDict):
    recipe: dict[str, Any]
    cell: dict[str, Any]
    scores: dict[str, float]  # dev_loss, source_cost


class AblationResult(Result[Facts]):
    """Also public: `layers`."""

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            **self.facts["scores"],
            "layers": records(self.layers()),
            **{name: nested_lists(self.stacks[name].similarity["unbiased"]) for name in STACKS},
            "notes": self.manifest["notes"],
        }

    def layers(self) -> pd.DataFrame:
        """Return a row for each layer of the encoder and decoder, which `half` tells apart.

        `cost` is the loss increase without the layer, `likeness` its unbiased CKA with the previous
        layer, and `variation` the share of its vectors' squared length that differs between tokens.
        """
        return self._layers.drop(columns="tokens")

    @cached_property
    def _layers(self) -> pd.DataFrame:
        return self.stored.table("layers.parquet")

    @cached_property
    def stacks(self) -> dict[str, LayerStack]:
        """The encoder's layers and the decoder's. Layer 0 is the embeddings."""
        tokens = self._layers.groupby("half")["tokens"].first()
        return {
            name: LayerStack(
                list(range(self.facts["cell"][name] + 1)),
                int(tokens[name]),
                "tokens",
                self.measure(f"{name}-similarity"),
                self.measure(f"{name}-dendrograms"),
            )
            for name in STACKS
        }

    @property
    def wrong_source_increase(self) -> float:
        """How much the dev loss rises when the model is given the wrong source sentences."""
        return self.facts["scores"]["source_cost"]

    @property
    def settings(self) -> AblationSettings:
        return AblationSettings(**self.manifest["settings"])

    def public(self, with_text: bool) -> Public:
        files = {
            "layers.parquet": "half layer cost tokens *likeness *variation *block_influence",
            "*-similarity.npz": SIMILARITY_ARRAYS,
            "*-dendrograms.npz": DENDROGRAM_ARRAYS,
            "*-distance.npz": "distance",
        }
        return Public("recipe cell scores", files)
