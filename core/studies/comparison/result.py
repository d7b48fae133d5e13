"""A stored comparison of models, read without them."""

from functools import cached_property
from itertools import accumulate, combinations
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Arrays, Floats
from ...errors import LayerscopeError
from ...models.checkpoints import UNTRAINED, short_name
from ...store.results import StoredResult
from ...tabular import plain

STUDY = "comparison"
MEASURES = {"unbiased": "Unbiased CKA", "rv": "RV", "spearman": "Spearman ρ"}


class ComparisonResult:
    """Public: `id`, `title`, `models`, `to_json` and `similarity`.

    Elsewhere, a model goes by its place in `models`.
    """

    def __init__(self, stored: StoredResult) -> None:
        self.stored = stored
        self.id: str = stored.id
        self.title: str = stored.title
        self.models: list[str] = [model["name"] for model in stored.manifest["models"]]
        self.depths: list[int] = [model["layers"] for model in stored.manifest["models"]]
        self.word_count: int = stored.manifest["input"]["words"]

    def __repr__(self) -> str:
        return f"<ComparisonResult {self.id}: {self.title}>"

    def to_json(self) -> dict[str, Any]:
        """What `layerscope compare --json` prints. An undefined value is None."""
        return {
            "id": self.id,
            "models": self.models,
            "pairs": [
                {"first": self.models[first], "second": self.models[second]}
                | {measure: plain(self.block(first, second, measure)) for measure in MEASURES}
                for first, second in self.pairs
            ],
            "skipped": self.stored.manifest["skipped"],
            "notes": self.stored.manifest["notes"],
        }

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
        arrays = self.stored.arrays("similarity.npz")
        return arrays | {"spearman_chance": np.zeros_like(arrays["spearman"])}

    @cached_property
    def names(self) -> list[str]:
        """Short, and numbered if two would be the same."""
        short = list(map(short_name, self.models))
        return [f"{s} ({n + 1})" if short.count(s) > 1 else s for n, s in enumerate(short)]

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.models)), 2))

    def layers(self, model: int) -> list[int]:
        return list(range(1, self.depths[model] + 1))

    def is_untrained(self, model: int) -> bool:
        return self.models[model].startswith(UNTRAINED)

    def block(self, first: int, second: int, measure: str) -> Floats:
        """`measure` may end in _chance."""
        ends = [0, *accumulate(self.depths)]
        rows, columns = (slice(ends[at], ends[at + 1]) for at in (first, second))
        return self._measures[measure][rows, columns].astype(np.float64)

    def matches(self, first: int, second: int, measure: str) -> pd.DataFrame:
        """Each `layer` of the first, its best `match` in the second, its `value` and `chance`."""
        values, chance = (self.block(first, second, m) for m in (measure, f"{measure}_chance"))
        at = np.arange(len(values)), np.nan_to_num(values, nan=-2).argmax(axis=1)
        table = {"layer": at[0] + 1, "match": at[1] + 1, "value": values[at], "chance": chance[at]}
        return pd.DataFrame(table).dropna()

    @property
    def arguments(self) -> dict[str, Any]:
        """What to pass to `compare_models` to get this result."""
        manifest = self.stored.manifest
        return {"words": manifest["input"]["source"], "models": self.models, **manifest["settings"]}
