"""A stored comparison of models, read without them."""

from functools import cached_property
from itertools import accumulate, combinations
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from ...arrays import Arrays, Floats
from ...errors import LayerscopeError
from ...inputs.units import recorded_paths
from ...measures.similarity import NAMES
from ...models.loading.checkpoints import UNTRAINED, distinct_short_names
from ...store.stored import StoredResult
from ...tabular import nested_lists, records
from ..layer_measures import OUTLIER_ARRAYS, SIMILARITY_ARRAYS
from ..result import Public, Result
from .settings import ComparisonSettings

MEASURES = {name: NAMES[name] for name in ("unbiased", "rv", "spearman")}
ALIKE = 0.9


class Facts(TypedDict):
    models: list[dict[str, Any]]  # name, revision, layers, prefix


class ComparisonResult(Result[Facts]):
    """Also public: `models` and `similarity`. Other methods take a model's place in `models`."""

    caches_states = True

    def __init__(self, stored: StoredResult) -> None:
        super().__init__(stored)
        self.models: list[str] = [model["name"] for model in self.facts["models"]]
        self.depths: list[int] = [model["layers"] for model in self.facts["models"]]
        self.word_count = self.manifest["input"]["words"]
        self.unit: str = self.manifest["settings"]["unit"]

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "models": self.models,
            "pairs": [
                {"first": self.models[first], "second": self.models[second]}
                | {
                    measure: nested_lists(self.block(first, second, measure))
                    for measure in MEASURES
                }
                | {"changes": self._changes_as_json(first, second)}
                for first, second in self.pairs
            ],
            "skipped": self.manifest["skipped"],
            "notes": self.manifest["notes"],
        }

    def _changes_as_json(self, first: int, second: int) -> dict[str, Any] | None:
        if (layers := self.changes(first, second)).empty:
            return None
        return {
            "parts_at": self.parts_at(first, second),
            "layers": records(layers[["layer", "cka", "head_cka"]]),
            "moved": records(self.moved(first, second)),
        }

    def _of_pair(self, name: str, first: int, second: int) -> pd.DataFrame:
        if not self.stored.has(name):
            return pd.DataFrame()
        table, (low, high) = self.stored.table(name), sorted((first, second))
        return table[(table.pop("first") == low) & (table.pop("second") == high)]

    def changes(self, first: int, second: int) -> pd.DataFrame:
        """Each `layer`'s `cka` with the other model's, and `head_cka` in the `token` a head reads.

        It is empty unless the two have one architecture.
        """
        if (table := self._of_pair("related.parquet", first, second)).empty:
            return table
        same = self.block(first, second, "unbiased").diagonal()
        return table.rename(columns={"cka": "head_cka"}).assign(cka=same)

    def parts_at(self, first: int, second: int) -> int | None:
        """The first layer from which two related models always agree by less than `ALIKE`."""
        table = self.changes(first, second).set_index("layer")
        is_alike = ~(table[["cka", "head_cka"]].min(axis=1) < ALIKE)
        return None if is_alike.iloc[-1] else 1 + int(max(table.index[is_alike], default=0))

    def moved(self, first: int, second: int) -> pd.DataFrame:
        """The rows that move most, with the nearest other in the first model and in the second."""
        table = self._of_pair("moved.parquet", first, second)
        if first > second and len(table):
            table = table.rename(columns={"before": "after", "after": "before"})[table.columns]
        return table

    def similarity(self, first: str, second: str, measure: str = "unbiased") -> pd.DataFrame:
        """A row for each layer of one of `models`, and a column for each layer of another."""
        for value, known in ((first, self.models), (second, self.models), (measure, MEASURES)):
            if value not in known:
                raise LayerscopeError(f'"{value}" is not one of: {", ".join(known)}.')
        one, other = self.models.index(first), self.models.index(second)
        rows = pd.Index(self.layers(one), name="layer")
        return pd.DataFrame(self.block(one, other, measure), rows, self.layers(other))

    @cached_property
    def _measures(self) -> Arrays:
        arrays = self.measure("similarity")
        return arrays | {"spearman_chance": np.zeros_like(arrays["spearman"])}

    @cached_property
    def names(self) -> list[str]:
        return distinct_short_names(self.models)

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.models)), 2))

    def layers(self, model: int) -> list[int]:
        return list(range(1, self.depths[model] + 1))

    def middle_layer(self, model: int) -> int:
        return (self.depths[model] + 1) // 2

    def is_untrained(self, model: int) -> bool:
        return self.models[model].startswith(UNTRAINED)

    def block(self, first: int, second: int, measure: str) -> Floats:
        """The first model's layers against the second's. `measure` may end in _chance."""
        ends = [0, *accumulate(self.depths)]
        rows, columns = (slice(ends[at], ends[at + 1]) for at in (first, second))
        return self._measures[measure][rows, columns].astype(np.float64)

    def outliers(self, model: int) -> Arrays:
        """The measure `outliers` for one model's layers. Empty if it is not stored."""
        first = sum(self.depths[:model])
        arrays = self.measure_if_stored("outliers").items()
        return {name: values[first : first + self.depths[model]] for name, values in arrays}

    def matches(self, first: int, second: int, measure: str) -> pd.DataFrame:
        """Each `layer` of the first, its best `match` in the second, its `value` and `chance`."""
        values, chance = (self.block(first, second, m) for m in (measure, f"{measure}_chance"))
        at = np.arange(len(values)), np.nan_to_num(values, nan=-2).argmax(axis=1)
        table = {"layer": at[0] + 1, "match": at[1] + 1, "value": values[at], "chance": chance[at]}
        return pd.DataFrame(table).dropna()

    @property
    def settings(self) -> ComparisonSettings:
        words = recorded_paths(self.manifest["input"])
        return ComparisonSettings(words, self.models, **self.manifest["settings"])

    def public(self, with_text: bool) -> Public:
        files = {"similarity.npz": SIMILARITY_ARRAYS, "outliers.npz": OUTLIER_ARRAYS}
        files["related.parquet"] = "first second layer token cka"
        if with_text:
            files["moved.parquet"] = "first second row moved text before after"
        return Public("models", files)
