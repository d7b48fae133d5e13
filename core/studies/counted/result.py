"""A stored trial of counted attention, read without a model."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...measures.comparison import seed_margin
from ...tabular import records
from ..result import Public, Result
from .settings import CountedSettings

SEEDS = (0, 1, 2)
VARIANTS = {
    "learned": "Learned",
    "started": "Learned, started from association",
    "association": "Association × distance",
    "distance": "By distance",
    "uniform": "Uniform",
    "counted": "Raw counts",
}


class CountedResult(Result[None]):
    """The scores of each kind of attention, for each seed. `runs` is public."""

    def to_json(self) -> dict[str, Any]:
        return {"id": self.id, "runs": records(self.runs()), "notes": self.manifest["notes"]}

    def runs(self) -> pd.DataFrame:
        """A row for each `variant` and `seed`: its held-out scores, and `seconds` of training."""
        return self._runs.copy()

    @cached_property
    def _runs(self) -> pd.DataFrame:
        return self.stored.table("runs.parquet")

    @cached_property
    def curves(self) -> pd.DataFrame:
        return self.stored.table("curves.parquet")

    @property
    def unigram_perplexity(self) -> float:
        return float(self._runs["unigram_perplexity"].iloc[0])

    @property
    def variants(self) -> list[str]:
        return [name for name in VARIANTS if name in self._runs["variant"].to_numpy()]

    @property
    def has_association(self) -> bool:
        return "association" in self.variants

    def by_seed(self, score: str) -> pd.DataFrame:
        """One score, with a row for each seed and a column for each variant."""
        return self._runs.pivot(index="seed", columns="variant", values=score)[self.variants]

    def difference(self, one: str, other: str) -> tuple[float, float]:
        """The mean difference in perplexity, and its 95% margin: a t interval, paired by seed."""
        table = self.by_seed("perplexity")
        gaps = table[one] - table[other]
        return float(gaps.mean()), seed_margin(gaps.std() / np.sqrt(len(gaps)), len(gaps) - 1)

    @property
    def settings(self) -> CountedSettings:
        return CountedSettings(self.manifest["input"]["sources"], **self.manifest["settings"])

    def public(self, with_text: bool) -> Public:
        files = {
            "runs.parquet": "variant seed perplexity accuracy unigram_* scored_tokens seconds",
            "curves.parquet": "variant seed step perplexity",
        }
        return Public("", files)
