"""A stored sweep, read without a model."""

from functools import cached_property
from typing import Any, TypedDict

import pandas as pd

from ...arrays import Arrays
from ...inputs import parallel_catalogue
from ...inputs.parallel import SPLITS
from ...store.results import StoredResult
from ...tabular import records
from ..result import Result
from .cells import Cell
from .failures import ignores_source, is_far_worse
from .noise import Scores
from .settings import DepthSettings

COUNTS_FILE, TEXT_FILE = "counts.npz", "translations.parquet"
_CELL = ["pair", "encoder", "decoder", "norm", "seed"]
_NUMBERS = ["bleu", "chrf", "dev_bleu", "dev_loss", "parameters", "training_seconds", "speed"]


class Facts(TypedDict):
    recipe: dict[str, Any]
    pairs: dict[str, dict[str, Any]]  # By language pair: its sentence counts and baseline BLEU.
    timing: dict[str, Any]
    cells: list[dict[str, Any]]  # A record for each model.


def is_sweep(stored: StoredResult) -> bool:
    return stored.study == "depth"


def drew_shared_dropout(record: dict[str, Any], seed: int, dropout: float) -> bool:
    """Whether release 0.1.0 trained this model on a CPU, where every seed drew seed 0's dropout.

    Such a model is trained again. Its key is unchanged, so that those from a GPU are still found.
    """
    return bool(seed and dropout) and record.get("device") == "cpu" and "own_dropout" not in record


class DepthResult(Result[Facts]):
    """Also public: `cells`."""

    def __init__(self, stored: StoredResult) -> None:
        super().__init__(stored)
        self.records, self.pairs = self.facts["cells"], self.facts["pairs"]
        self.first_pair = next(iter(self.pairs))

    def to_json(self) -> dict[str, Any]:
        first = self.pairs[self.first_pair]
        return {
            "id": self.id,
            "pairs": {split: first[split] for split in SPLITS},
            "cells": records(self.cells()),
            "notes": self.manifest["notes"],
        }

    def cells(self) -> pd.DataFrame:
        """Return a row for each model. `status` is done, failed, diverged or pending.

        A model has failed to train if it hardly uses its source sentence, or is far worse than a
        model that is no deeper. It keeps its scores; a diverged or pending model has none.
        """
        return self.table[[*_CELL, "status", *_NUMBERS]].copy()

    def norms(self, pair: str) -> list[str]:
        return sorted({record["norm"] for record in self.records if record["pair"] == pair})

    @cached_property
    def scores(self) -> Scores:
        return Scores(self.table, self.counts)

    @cached_property
    def table(self) -> pd.DataFrame:
        """`cells`, with each one's `key`; and `dev_chrf` for pairs that are too short for BLEU."""
        columns = [*_CELL, "status", *_NUMBERS, "key", "mismatched_loss", "dev_chrf"]
        table = pd.DataFrame(self.records).reindex(columns=columns)
        dev_chrf = table.pop("dev_chrf")
        if short := [pair for pair, own in self.pairs.items() if own.get("too_short_for_bleu")]:
            table["dev_chrf"] = dev_chrf.where(table["pair"].isin(short))
        dev_scores = dev_chrf.where(table["pair"].isin(short), table["dev_bleu"])
        failed = ignores_source(table["dev_loss"], table.pop("mismatched_loss"))
        return table.assign(
            status=table["status"].mask(failed | is_far_worse(table, dev_scores), "failed")
        )

    def steps(self, pair: str) -> int:
        """How many steps each of a language pair's models was trained for."""
        own = (record for record in self.records if record["pair"] == pair)
        return max((point["step"] for one in own for point in one.get("curve", [])), default=0)

    @property
    def trained(self) -> dict[Cell, tuple[str, float]]:
        """The key and dev loss of each model that trained to the end."""
        done = (record for record in self.records if record["status"] == "done")
        return {Cell(*(r[name] for name in _CELL)): (r["key"], r["dev_loss"]) for r in done}

    @property
    def pending(self) -> int:
        return self.stored.pending

    @property
    def seconds_to_compute(self) -> float:
        """The manifest's `seconds` would leave out the models that an earlier run trained."""
        return float(self.table["training_seconds"].mean() * len(self.table))

    @property
    def needed_checkpoints(self) -> set[str]:
        """Each model's training state, for resuming, and its weights, for layer ablation."""
        kinds = ("leg", "cell", "weights")
        return {f"{kind}-{record['key']}" for record in self.records for kind in kinds}

    @property
    def is_complete(self) -> bool:
        dropout = self.facts["recipe"]["dropout"]
        shared = any(drew_shared_dropout(one, one["seed"], dropout) for one in self.records)
        return not (self.pending or shared)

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
        """Test sentences: a model's by its key, or "source de-en", "reference de-en".

        Empty if this copy leaves them out.
        """
        return self._texts.get(key, [])

    @property
    def settings(self) -> DepthSettings:
        return DepthSettings(self.manifest["input"]["source"], **self.manifest["settings"])

    def gallery_files(self, featured: bool, with_text: bool) -> dict[str, bytes]:
        return self._files_except() if with_text else self._files_except(TEXT_FILE)

    @property
    def catalogue_entry(self) -> parallel_catalogue.ParallelEntry | None:
        source = self.manifest["input"]
        return parallel_catalogue.entry_for(source["source"]) if source["in_catalogue"] else None
