"""A stored trial of counted attention, and what it shows."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ...store.results import StoredResult
from ...tabular import records

STUDY = "counted"
SEEDS = (0, 1, 2)
VARIANTS = {
    "learned": "Learned",
    "counted": "From counts",
    "uniform": "Uniform",
    "distance": "By distance",
}


class CountedResult:
    """Public: `id`, `title`, `to_json` and `runs`."""

    def __init__(self, stored: StoredResult) -> None:
        self.stored = stored
        self.id: str = stored.id
        self.title: str = stored.title

    def __repr__(self) -> str:
        return f"<CountedResult {self.id}: {self.title}>"

    def to_json(self) -> dict[str, Any]:
        """What `layerscope counted --json` prints."""
        return {"id": self.id, "runs": records(self.runs()), "notes": self.stored.manifest["notes"]}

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

    def by_seed(self, score: str) -> pd.DataFrame:
        """A column for each variant."""
        return self._runs.pivot(index="seed", columns="variant", values=score)[list(VARIANTS)]

    def difference(self, one: str, other: str) -> tuple[float, float]:
        """In perplexity, with its 95% margin: a t interval, paired by seed."""
        table = self.by_seed("perplexity")
        gaps = table[one] - table[other]
        margin = stdtrit(len(gaps) - 1, 0.975) * gaps.std() / np.sqrt(len(gaps))
        return float(gaps.mean()), float(margin)

    @property
    def arguments(self) -> dict[str, Any]:
        """What to pass to `try_counted_attention` to get this result."""
        manifest = self.stored.manifest
        return {"corpus": manifest["input"]["sources"], **manifest["settings"]}
