"""A stored search for layers to drop, read without the model."""

from functools import cached_property
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...errors import LayerscopeError
from ...inputs.catalogue.entries import Entry, recorded_entry
from ...models.plan import Plan
from ...tabular import nested_lists, records
from ..result import Public, Result
from .settings import PruningSettings

PASSAGES_FILE = "held-out.parquet"
BLANK = "___"
"""In a prompt for an encoder, the word to fill in."""
RULES = {
    "influence": "Lowest block influence",
    "distance": "Least angular distance",
    "cka": "Highest CKA",
}
METHODS = {"greedy": "Greedy, by measured loss", **RULES}
"""The ways of proposing layers to drop."""
BASELINES = {"random": "Random inner layers (median)", "deepest": "The deepest but the last"}
_HIGHEST_LOSS = 700  # The exponential of a higher one is not a finite float.


class Facts(TypedDict):
    model: dict[str, Any]  # name, revision, kind, layers
    loss: float  # The whole model's, on the held-out text, in nats per token.
    predictions: dict[str, int]  # The tokens predicted in the `calibration` and `held_out` text.
    parameters: list[int]  # For each number dropped, from 0.
    speed_ups: list[float]  # For each number dropped, from 1.


class PruningResult(Result[Facts]):
    """Also public: `layers` and `curve`. Layers count from 1."""

    caches_states = True

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "perplexity": self.perplexity,
            "parameters": self.facts["parameters"][0],
            "curve": records(self.curve()),
            "layers": records(self.layers()),
            "angular_distance": nested_lists(self.distance),
            "notes": self.manifest["notes"],
        }

    def layers(self) -> pd.DataFrame:
        """Return each layer's `loss_increase` when it alone is dropped, and its similarities.

        `few_tokens` marks a layer at whose input or output 5% of the tokens hold half the variance.
        """
        return self.stored.table("layers.parquet")

    def curve(self) -> pd.DataFrame:
        """Return a row for each number dropped, from 1: the best layers found, and what it costs.

        `low` and `high` bound the rise from the whole model's perplexity. The last columns have the
        perplexity of each method's and each baseline's choice.
        """
        return self._curve.copy()

    @cached_property
    def _curve(self) -> pd.DataFrame:
        best = self.choices[self.choices["chosen"]].set_index("count")
        by_method = self.choices.groupby(["count", "method"])["perplexity"].median().unstack()
        columns = {
            "dropped": best["layers"].map(lambda layers: list(map(int, layers))),
            "perplexity": best["perplexity"],
            "low": self._perplexity_after(best["low"]),
            "high": self._perplexity_after(best["high"]),
            "method": best["method"],
            "parameters": self.facts["parameters"][1:],
            "speed_up": self.facts["speed_ups"],
        }
        return pd.DataFrame(columns).join(by_method[[*METHODS, *BASELINES]])

    def _perplexity_after(self, increase: pd.Series) -> pd.Series:
        losses = (self.facts["loss"] + increase).fillna(_HIGHEST_LOSS).clip(upper=_HIGHEST_LOSS)
        return losses.map(np.exp)

    @cached_property
    def choices(self) -> pd.DataFrame:
        """Every set of layers that was scored on the held-out text, by `count` and `method`.

        `increase` is its loss above the whole model's, and `excess` above the `chosen` set's.
        """
        table = self.stored.table("choices.parquet")
        return table.assign(perplexity=self._perplexity_after(table["increase"]))

    @cached_property
    def distance(self) -> Floats:
        return self.stored.arrays("distance.npz")["distance"]

    @property
    def perplexity(self) -> float:
        return float(np.exp(min(self.facts["loss"], _HIGHEST_LOSS)))

    @property
    def depth(self) -> int:
        return self.facts["model"]["layers"]

    @property
    def most(self) -> int:
        return len(self._curve)

    @property
    def is_decoder(self) -> bool:
        return self.facts["model"]["kind"] == "decoder"

    @property
    def shares_one_block(self) -> bool:
        return len(set(self.facts["parameters"])) == 1

    def step(self, count: int) -> dict[Any, Any]:
        """One row of the `curve`."""
        if count not in range(1, self.most + 1):
            raise LayerscopeError(
                f"--drop is how many layers go, not which: from 1 to {self.most} for {self.id}, "
                f"and not {count!r}. To drop more, run prune again with a larger --most."
            )
        return self._curve.loc[[count]].to_dict("records")[0]

    def plan(self, count: int) -> Plan:
        """What was measured of the model without so many layers."""
        return Plan.first(self.depth, without=self.step(count)["dropped"])

    def most_within(self, rise: float) -> int:
        """The most layers that can go if perplexity may rise by this share. It may be none."""
        is_within = self._curve["perplexity"] <= self.perplexity * (1 + rise)
        return int(max(self._curve.index[is_within], default=0))

    @property
    def catalogue_entry(self) -> Entry | None:
        return recorded_entry(self.manifest["input"])

    @property
    def settings(self) -> PruningSettings:
        corpus, model = self.manifest["input"]["sources"], self.facts["model"]["name"]
        return PruningSettings(corpus, model, **self.manifest["settings"])

    def public(self, with_text: bool) -> Public:
        files = {
            "layers.parquet": "layer loss_increase low high block_influence cka few_tokens",
            "distance.npz": "distance",
            "choices.parquet": "count method layers chosen calibration_loss increase low high "
            "excess excess_low excess_high",
        }
        text = {PASSAGES_FILE: "ids positions targets text_positions"} if with_text else {}
        return Public("model loss predictions parameters speed_ups", files | text)
