"""A stored look inside a cell, read without a model."""

from functools import cached_property
from typing import Any

import pandas as pd

from ...store.results import StoredResult
from ...tabular import plain, records
from ..layers.result import LayerStack

STUDY = "inside"
HALVES = ("encoder", "decoder")


class Half(LayerStack):
    """Layer 0 is the embeddings."""

    def __init__(self, stored: StoredResult, half: str, pieces: int) -> None:
        super().__init__(stored, list(range(stored.manifest["cell"][half] + 1)), f"{half}-")
        self._pieces = pieces

    @property
    def item_count(self) -> int:
        return self._pieces


class InsideResult:
    """Public: `id`, `title`, `to_json` and `layers`."""

    def __init__(self, stored: StoredResult) -> None:
        self.stored = stored
        self.id: str = stored.id
        self.title: str = stored.title
        self.source_cost: float = stored.manifest["scores"]["source_cost"]
        """How much the dev loss rises with the wrong source sentences."""

    def __repr__(self) -> str:
        return f"<InsideResult {self.id}: {self.title}>"

    def to_json(self) -> dict[str, Any]:
        """What `layerscope inside --json` prints. An undefined value is None."""
        return {
            "id": self.id,
            **self.stored.manifest["scores"],
            "layers": records(self.layers()),
            **{name: plain(half.similarity["unbiased"]) for name, half in self.halves.items()},
            "notes": self.stored.manifest["notes"],
        }

    def layers(self) -> pd.DataFrame:
        """A row for each `half` and `layer`: `likeness`, `variation`, `cost`, and the controls."""
        return self._layers.drop(columns="pieces")

    @cached_property
    def _layers(self) -> pd.DataFrame:
        return self.stored.table("layers.parquet")

    @cached_property
    def halves(self) -> dict[str, Half]:
        pieces = self._layers.groupby("half")["pieces"].first()
        return {half: Half(self.stored, half, int(pieces[half])) for half in HALVES}

    @property
    def arguments(self) -> dict[str, Any]:
        """What to pass to `look_inside` to get this result."""
        return dict(self.stored.manifest["settings"])
