"""Stored smaller models and their scores, read without the model."""

from functools import cached_property
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...errors import LayerscopeError
from ...inputs.catalogue.entries import Entry, entries, recorded_entry
from ...models.loading.checkpoints import distinct_short_names
from ...models.plan import Plan
from ...tabular import nested_lists, records
from ...tasks.metrics import METRICS, Metric
from ..result import Public, Result
from .settings import LANGUAGE_MODELS, PruningSettings

PASSAGES_FILE = "held-out.parquet"
RULES = {
    "influence": "Lowest block influence",
    "distance": "Least angular distance",
    "cka": "Highest CKA",
}
BASELINES = {"random": "Random inner layers (median)", "deepest": "The deepest but the last"}
FEWEST_TO_ADVISE = 30
_HIGHEST_LOSS = 700  # The exponential of a higher one is not a finite float.


def weights_file(count: int) -> str:
    return f"weights-{count}.npz"


def examples_file(data: str) -> str:
    return f"{data}-examples.parquet"


def as_perplexity(loss: float) -> float:
    return float(np.exp(np.fmin(loss, _HIGHEST_LOSS)))


class Facts(TypedDict):
    model: dict[str, Any]  # name, revision, kind, layers
    against: list[dict[str, Any]]  # The same for each stock model, with its size and speed.
    metric: str
    test: dict[str, Any] | None  # name, task, metric, rows
    texts: dict[str, Any]  # How many were drawn for each use, their `length`, and training `steps`.
    predictions: dict[str, int]  # A language model's, in the `calibration` and `held_out` text.


class PruningResult(Result[Facts]):
    """Also public: `layers` and `curve`. Layers count from 1."""

    caches_states = also_trains = True

    def to_json(self) -> dict[str, Any]:
        whole, test = self.whole("held-out"), self.facts["test"]
        return {
            "id": self.id,
            "kind": self.kind,
            "metric": self.facts["metric"],
            "whole": whole,
            "perplexity": whole if self.is_language_model else None,
            **({"test": self.whole("test"), "test_metric": test["metric"]} if test else {}),
            "parameters": int(self.sizes["parameters"][0]),
            "advised": self.advised(self.settings.keep / 100) or None,
            "curve": records(self.curve()),
            "against": records(self.against()),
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
        """Return a row for each number dropped, from 1: the layers, the scores and the speed.

        `score` is on held-out text, between `low` and `high`; `test` is on the user's task. For a
        language model, the last columns have the perplexity of other choices, with no repair.
        """
        return self._curve.copy()

    @cached_property
    def _curve(self) -> pd.DataFrame:
        table = self.sizes[1:].assign(
            dropped=self.sizes["dropped"].map(lambda own: list(map(int, own)))
        )
        for variant in ("small", "unrepaired", "first layers"):
            table = table.join(self._columns(variant))
        for data in ("general", "index"):
            table[data] = self.scored(data)["score"]
        table["perplexity"] = table["score"] if self.is_language_model else np.nan
        others = pd.DataFrame()
        if self.is_language_model:
            others = self.choices.groupby(["count", "method"])["perplexity"].median().unstack()
        first = ["dropped", "perplexity", "low", "high"]
        table = table[[*first, *table.columns.drop(first)]]
        return table.join(others.reindex(columns=["greedy", *RULES, *BASELINES]))

    def _columns(self, variant: str) -> pd.DataFrame:
        """A variant's scores, under their public names."""
        names = {"score": variant.replace(" ", "_")}
        tested = {"score": f"test_{names['score']}"}
        if variant in ("small", "stock"):
            names = {name: name for name in ("score", "low", "high")}
            tested = {"score": "test", "low": "test_low", "high": "test_high"}
        table = self.scored("held-out", variant)[list(names)].rename(columns=names)
        test = self.scored("test", variant)[list(tested)].rename(columns=tested)
        return table.join(test) if self.facts["test"] else table

    def against(self) -> pd.DataFrame:
        """Each stock model's size, speed and scores."""
        sizes = ["name", "layers", "parameters", "speed_up", "speed_low", "speed_high"]
        table = pd.DataFrame(self.facts["against"], columns=sizes).join(self._columns("stock"))
        return table.assign(name=distinct_short_names(table["name"]))

    @cached_property
    def sizes(self) -> pd.DataFrame:
        """By the number dropped, from 0."""
        return self.stored.table("sizes.parquet").rename_axis("count")

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Each `variant` on each `data`. `kept` is its score as a share of the original model's.

        For perplexity, in which lower is better, it is the original model's as a share of its own.
        """
        table = self.stored.table("scores.parquet")
        whole = table["data"].map(table[table["variant"] == "whole"].set_index("data")["score"])
        shares = table[["score", "low", "high"]].div(whole.where(whole > 0), axis=0)
        is_inverse = (table["data"] != "test") & self.is_language_model
        shares[is_inverse] = 1 / shares.loc[is_inverse, ["score", "high", "low"]].to_numpy()
        return table.join(shares.set_axis(["kept", "kept_low", "kept_high"], axis=1))

    def scored(self, data: str, variant: str = "small") -> pd.DataFrame:
        """Some of the `scores`, by count. It is empty if they were not measured."""
        chosen = (self.scores["data"] == data) & (self.scores["variant"] == variant)
        return self.scores[chosen].set_index("count")

    def whole(self, data: str) -> float:
        return float(self.scored(data, "whole")["score"].iloc[0])

    @property
    def judged_on(self) -> str:
        """The data that the answer rests on."""
        return "test" if self.facts["test"] else "held-out"

    def metric(self, data: str) -> Metric:
        test = self.facts["test"]
        if test and (data == "test" or (data == "index" and test["task"] == "retrieval")):
            return METRICS[test["metric"]]
        return METRICS[self.facts["metric"]]

    def advised(self, keep: float) -> int:
        """The most layers that can go, if the whole interval must keep this share. It may be 0."""
        own = self.scored(self.judged_on)
        return int(max(own.index[(own["kept_low"] >= keep) & self.can_advise], default=0))

    @property
    def can_advise(self) -> bool:
        """On a few rows two models can agree by luck, and the interval then has no width."""
        if test := self.facts["test"]:
            return test["rows"] >= FEWEST_TO_ADVISE
        count = self.facts["predictions"].get("held_out") or self.facts["texts"]["held_out"]
        return count >= FEWEST_TO_ADVISE

    def better_buy(self, keep: float) -> int | None:
        """The quickest stock model that keeps that share, unless the advised one is quicker."""
        speeds = self.against()["speed_up"].astype(float)
        is_good = self.scored(self.judged_on, "stock")["kept_low"].ge(keep) & self.can_advise
        found = speeds[is_good.to_numpy() & (speeds >= self.sizes["speed_up"][self.advised(keep)])]
        return int(found.idxmax()) if len(found) else None

    def most_within(self, rise: float) -> int:
        """The most layers that can go if perplexity may rise by this share. It may be none."""
        is_within = self._curve["perplexity"] <= self.whole("held-out") * (1 + rise)
        return int(max(self._curve.index[is_within], default=0))

    def examples(self, count: int) -> tuple[str, pd.DataFrame]:
        """Where a size differs most from the original: in general text, if it is published."""
        for data in ("held-out", "general"):
            if self.stored.has(examples_file(data)):
                table = self.stored.table(examples_file(data))
                return data, table.loc[table["count"] == count, ["text", "whole", "small"]]
        return "", pd.DataFrame()

    @cached_property
    def choices(self) -> pd.DataFrame:
        """A language model's unrepaired sets on the held-out text, by `count` and `method`.

        `increase` is the loss above the original model's, and `excess` above the `chosen` set's.
        """
        table = self.stored.table("choices.parquet")
        losses = np.log(self.whole("held-out")) + table["increase"]
        return table.assign(perplexity=losses.map(as_perplexity))

    @cached_property
    def distance(self) -> Floats:
        return self.stored.arrays("distance.npz")["distance"]

    @property
    def kind(self) -> str:
        return self.facts["model"]["kind"]

    @property
    def depth(self) -> int:
        return self.facts["model"]["layers"]

    @property
    def most(self) -> int:
        return len(self.sizes) - 1

    @property
    def is_language_model(self) -> bool:
        return self.kind in LANGUAGE_MODELS

    @property
    def shares_one_block(self) -> bool:
        return bool(self.sizes["parameters"].min() == self.sizes["parameters"][0])

    def step(self, count: int) -> dict[Any, Any]:
        """One row of the `curve`."""
        if count not in range(1, self.most + 1):
            raise LayerscopeError(
                f"Say how many layers go, and not which: from 1 to {self.most} for {self.id}, and "
                f"not {count!r}. To drop more, prune again with a higher limit.",
                drop=self.most,
            )
        return self._curve.loc[[count]].to_dict("records")[0]

    def has_plan(self, count: int) -> bool:
        """A published copy lacks the repaired weights."""
        return self.step(count)["repair"] == "none" or self.stored.has(weights_file(count))

    def plan(self, count: int) -> Plan:
        """What was measured of the model without so many layers."""
        step = self.step(count)
        cut = Plan.first(self.depth, without=step["dropped"])
        if step["repair"] == "none":
            return cut
        return Plan.from_arrays(cut.layers, self.stored.arrays(weights_file(count)))

    @property
    def catalogue_entry(self) -> Entry | None:
        return recorded_entry(self.manifest["input"])

    @property
    def test_entry(self) -> Entry | None:
        test, is_own = self.facts["test"], "test_table" in self.manifest["input"]
        return entries().get(test["name"]) if test and not is_own else None

    @property
    def settings(self) -> PruningSettings:
        source, test = self.manifest["input"], self.facts["test"]
        return PruningSettings(
            source["sources"],
            self.facts["model"]["name"],
            test=source.get("test_table", test["name"] if test else None),
            against=[one["name"] for one in self.facts["against"]],
            **self.manifest["settings"],
        )

    def public(self, with_text: bool) -> Public:
        files = {
            "layers.parquet": "layer loss_increase low high block_influence cka few_tokens",
            "distance.npz": "distance",
            "choices.parquet": "count method layers chosen calibration_loss increase low high "
            "excess excess_low excess_high",
            "sizes.parquet": "dropped method repair parameters speed_up speed_low speed_high",
            "scores.parquet": "variant count score low high data",
            examples_file("general"): "count text whole small",
        }
        text = {
            PASSAGES_FILE: "ids positions targets text_positions",
            examples_file("held-out"): "count text whole small",
        }
        return Public(
            "model against metric test texts predictions", files | (text if with_text else {})
        )
