"""A stored sweep, read without a model."""

from dataclasses import asdict, fields
from functools import cached_property
from typing import Any

import pandas as pd

from ...arrays import Arrays
from ...inputs import parallel_catalogue
from ...inputs.parallel import SPLITS
from ...store.results import StoredResult
from ...tabular import records
from .cells import Cell
from .settings import Request

STUDY = "depth"
COUNTS_FILE, TEXT_FILE = "counts.npz", "translations.parquet"
_NAMING = ["pair", "encoder", "decoder", "norm", "seed", "status"]
_NUMBERS = ["bleu", "chrf", "dev_bleu", "dev_loss", "parameters", "training_seconds", "speed"]
LEAST_GAIN = 0.1
"""In nats a piece. A model that gains less from the right source sentence has failed."""


class DepthResult:
    """Public: `id`, `title`, `to_json` and `cells`."""

    def __init__(self, stored: StoredResult) -> None:
        self.stored = stored
        self.id: str = stored.id
        self.title: str = stored.title
        self.records: list[dict[str, Any]] = stored.manifest["cells"]
        self.pairs: dict[str, dict[str, Any]] = stored.manifest["pairs"]

    def __repr__(self) -> str:
        return f"<DepthResult {self.id}: {self.title}>"

    def to_json(self) -> dict[str, Any]:
        """What `layerscope sweep --json` prints. `pairs` counts the first language pair."""
        first = next(iter(self.pairs.values()))
        return {
            "id": self.id,
            "pairs": {split: first[split] for split in SPLITS},
            "cells": records(self.cells()),
            "notes": self.stored.manifest["notes"],
        }

    def cells(self) -> pd.DataFrame:
        """A row for each cell. `status` is done, failed, diverged or pending.

        A cell has failed if it predicts the dev set hardly better from the right source sentences
        than from wrong ones. It keeps its scores; the last two kinds have none.
        """
        return self.table[_NAMING + _NUMBERS].copy()

    @cached_property
    def table(self) -> pd.DataFrame:
        """`cells`, with each one's `key`."""
        table = pd.DataFrame(self.records).reindex(
            columns=[*_NAMING, *_NUMBERS, "key", "mismatched_loss"]
        )
        blind = table.pop("mismatched_loss") - table["dev_loss"] < LEAST_GAIN
        return table.assign(status=table["status"].mask(blind, "failed"))

    @property
    def trained(self) -> dict[Cell, tuple[str, float]]:
        """The key and dev loss of each cell that trained to the end."""
        return {
            Cell(*(record[field.name] for field in fields(Cell))): (
                record["key"],
                record["dev_loss"],
            )
            for record in self.records
            if record["status"] == "done"
        }

    @property
    def pending(self) -> int:
        return sum(record["status"] == "pending" for record in self.records)

    @cached_property
    def counts(self) -> Arrays:
        """By key, the BLEU counts of each test sentence."""
        return self.stored.arrays(COUNTS_FILE)

    @cached_property
    def _texts(self) -> dict[str, list[str]]:
        if not self.stored.has(TEXT_FILE):
            return {}
        return self.stored.table(TEXT_FILE).groupby("of")["text"].agg(list).to_dict()  # type: ignore[return-value]

    def outputs(self, key: str) -> list[str]:
        """A cell's translations of the test set, "source de-en" or "reference de-en".

        Empty if this copy leaves them out.
        """
        return self._texts.get(key, [])

    @property
    def arguments(self) -> dict[str, Any]:
        """What to pass to `run_sweep` to get this result."""
        manifest = self.stored.manifest
        return {"data": manifest["input"]["source"], **asdict(Request(**manifest["settings"]))}

    @property
    def catalogue_entry(self) -> parallel_catalogue.ParallelEntry | None:
        source = self.stored.manifest["input"]
        return parallel_catalogue.entry_for(source["source"]) if source["in_catalogue"] else None
